#include <boost/test/unit_test.hpp>

#include "domains/cartpole/rules.h"

namespace coppice::cartpole {
namespace {

void check_state(const Rules::State& state, const Rules::State& expected) {
  for (size_t i = 0; i < state.size(); ++i)
    BOOST_TEST(state[i] == expected[i], boost::test_tools::tolerance(1e-11));
}

BOOST_AUTO_TEST_SUITE(cartpole_test)

// The expected states were printed by Gymnasium 1.4.0's CartPole-v1.
BOOST_AUTO_TEST_CASE(a_fall_matches_gymnasium) {
  const std::string plan = "rlrrllrlrrrrrrrrrr";
  Rules::State state{0.01, -0.02, 0.03, 0.04};
  for (size_t i = 0; i < plan.size(); ++i) {
    BOOST_TEST(Rules::legal_actions(state) == 0b11U);
    BOOST_TEST(Rules::step(state, Rules::action_of(plan[i])).reward == 1);
    if (i == 0)
      check_state(state,
                  {0.009600000000000001, 0.17467919574755525, 0.030799999999999998, -0.2430687179600081});
    if (i == 7)
      check_state(state,
                  {0.030003473479097, -0.022395342623891756, 0.00592473225360995, 0.09282222648365457});
  }
  check_state(state, {0.20127297886079648, 1.9329543573272465, -0.24325879340687645, -2.993770508906382});
  BOOST_TEST(Rules::legal_actions(state) == 0U);
}

BOOST_AUTO_TEST_CASE(the_track_ends_at_2_4) {
  BOOST_TEST(Rules::legal_actions({-2.39, 0, 0, 0}) != 0U);
  BOOST_TEST(Rules::legal_actions({-2.41, 0, 0, 0}) == 0U);
}

// Observations are rescaled, so the test is of the ratio of noise to signal.
BOOST_AUTO_TEST_CASE(noise_has_the_stated_deviation) {
  constexpr int kDraws = 100'000;
  const Rules rules(Problem{{}, 2, 200}.text());
  Rng rng(1);
  std::array<double, 4> mean{};
  std::array<double, 4> square{};
  for (int draw = 0; draw < kDraws; ++draw) {
    std::array<float, 4> seen{};
    rules.observe({1, 1, 1, 1}, rng, seen);
    for (size_t i = 0; i < seen.size(); ++i) {
      mean[i] += seen[i] / kDraws;
      square[i] += seen[i] * seen[i] / kDraws;
    }
  }
  for (size_t i = 0; i < mean.size(); ++i) {
    BOOST_TEST(std::sqrt(square[i] - mean[i] * mean[i]) / mean[i] == 2.0, boost::test_tools::tolerance(0.03));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::cartpole
