#include <boost/test/unit_test.hpp>

#include "core/random.h"
#include "report/bootstrap.h"
#include "report/measures.h"
#include "report/table.h"

namespace coppice::report {
namespace {

BOOST_AUTO_TEST_SUITE(report_test)

BOOST_AUTO_TEST_CASE(primal_integral_by_hand, *boost::unit_test::tolerance(1e-12)) {
  const std::vector<TracePoint> trace{{1, 0, kForever, 5}, {2, 1, 40, 9}, {6, 2, 32, 9}, {20, 3, 30, 30}};
  const Horizon horizon{&TracePoint::seconds, 10};
  BOOST_TEST(primal_integral(trace, 30, horizon) == (2 * 1 + 4 * 0.25 + 4 * 0.0625) / 10);
  BOOST_TEST(primal_integral(trace, 30, {&TracePoint::expansions, 4}) == (1 + 0.25 + 0.0625) / 4);
  BOOST_TEST(primal_integral({}, 30, horizon) == 1.0);
  BOOST_TEST(primal_integral(std::vector<TracePoint>{{0, 0, 0, 0}}, 0, horizon) == 0.0);
}

// A unit normal value for each instance, plus one of this size for each seed.
std::vector<Observation> noise(uint32_t instances, uint64_t seeds, double seed_size, Rng& rng) {
  std::vector<double> offsets(seeds);
  for (double& offset : offsets) offset = seed_size * rng.normal_pair().first;
  std::vector<Observation> observations;
  for (uint32_t instance = 0; instance < instances; ++instance) {
    const double value = rng.normal_pair().first;
    for (uint64_t seed = 0; seed < seeds; ++seed)
      observations.push_back({instance, seed, value + offsets[seed]});
  }
  return observations;
}

double share_that_cover_zero(uint32_t instances, uint64_t seeds, double seed_size) {
  constexpr int kTrials = 1000;
  Rng rng(7);
  const Bootstrap bootstrap(instances, 0);
  int covering = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const auto [low, high] = bootstrap.mean(noise(instances, seeds, seed_size, rng)).interval().value();
    covering += low <= 0 && 0 <= high ? 1 : 0;
  }
  BOOST_TEST_MESSAGE(seeds << " seeds: " << covering << " of " << kTrials);
  return 1.0 * covering / kTrials;
}

BOOST_AUTO_TEST_CASE(intervals_cover_the_true_mean) {
  BOOST_TEST(std::abs(share_that_cover_zero(100, 1, 0) - 0.95) < 0.025);
  // Where seeds differ far more than the mean over instances does, few seeds give too narrow an interval.
  BOOST_TEST(share_that_cover_zero(100, 3, 1) > 0.7);
  BOOST_TEST(share_that_cover_zero(100, 10, 1) > 0.87);
}

BOOST_AUTO_TEST_CASE(pooled_intervals_have_the_normal_width) {
  Rng rng(8);
  const auto [low, high] = Bootstrap(250'000, 0).mean(noise(250'000, 1, 0, rng)).interval().value();
  BOOST_TEST(high - low == 2 * 1.96 / 500, boost::test_tools::tolerance(0.08));
}

BOOST_AUTO_TEST_CASE(pairing_cancels_what_runs_share) {
  Rng rng(9);
  const Bootstrap bootstrap(50, 0);
  const std::vector<Observation> first = noise(50, 3, 1, rng);
  std::vector<Observation> second = first;
  for (Observation& observation : second) observation.value += 0.25;
  const auto [low, high] = bootstrap.mean(second).minus(bootstrap.mean(first)).interval().value();
  BOOST_TEST((std::abs(low - 0.25) < 1e-5 && std::abs(high - 0.25) < 1e-5));
  BOOST_TEST(!bootstrap.mean(std::vector<Observation>{{4, 0, 1}, {4, 0, 2}}).interval());
}

BOOST_AUTO_TEST_CASE(text_stays_text) {
  const std::vector<Row> rows{{{"name", "=A1,\"b\"\n"}, {"return", -2}, {"cost", nullptr}}};
  BOOST_TEST(format_rows(rows, "csv") == "name,return,cost\n\"'=A1,\"\"b\"\"\n\",-2,\n");
  BOOST_TEST(format_rows(rows, "table") == "name      return  cost\n=A1,\"b\"       -2     -\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::report
