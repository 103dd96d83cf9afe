// The fuzzers' seeds, which must stay acceptable, and what fuzzing has found.
#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "fuzz/targets.h"

namespace coppice::fuzz {
namespace {

BOOST_AUTO_TEST_SUITE(fuzz_test)

BOOST_AUTO_TEST_CASE(each_target_accepts_its_seeds) {
  for (const Target& target : all_targets()) {
    const std::vector<std::string> seeds = target.seeds();
    BOOST_TEST(!seeds.empty(), target.name);
    for (const std::string& seed : seeds) {
      BOOST_TEST_INFO_SCOPE(target.name << ": " << seed.substr(0, 200));
      BOOST_CHECK_NO_THROW(target.run(seed));
    }
  }
}

BOOST_AUTO_TEST_CASE(an_ornament_apart_from_its_level_is_written_back) {
  const std::vector<Target> targets = all_targets();
  BOOST_CHECK_NO_THROW(std::ranges::find(targets, "slc", &Target::name)
                           ->run("<Level><L>#####</L><L>#@$.#</L><L>#####</L><L/><L>**</L></Level>"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::fuzz
