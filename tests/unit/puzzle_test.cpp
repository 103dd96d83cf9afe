// A puzzle's search against its brute force, and the conformance test against puzzles with one fault each.
#include <boost/test/unit_test.hpp>
#include <map>

#include "domains/conformance.h"
#include "puzzle/puzzle_domain.h"

namespace coppice::puzzle {
namespace {

enum class Fault { kNone, kBound, kDeadEnd, kGoalBound, kPacking, kUnpacking, kFreeMove };

// From a number to 0, modulo 1,000: less one for 1, halved for 3 if it is even, or tripled for 2. The first
// number of the text is the fault.
class Countdown {
 public:
  static constexpr std::string_view kName = "countdown";
  static constexpr std::string_view kSummary{};
  static constexpr int kActions = 3;
  using State = int;
  using Packed = uint16_t;

  static std::vector<GeneratorOption> generator_options() { return {}; }
  static Generator generator(const std::map<std::string, std::string>& /*options*/) { return {}; }
  explicit Countdown(std::string_view text) : numbers_(whole_numbers(text)) {}

  std::string text() const { return fmt::format("{} {}", numbers_[0], start()); }
  State start() const { return numbers_[1]; }
  static bool is_goal(State state) { return state == 0; }
  static std::string action_name(int action) { return std::array{"less", "half", "triple"}[action]; }
  Packed pack(State state) const { return has(Fault::kPacking) && state == 7 ? 8 : state; }
  State unpack(Packed packed) const { return has(Fault::kUnpacking) && packed == 7 ? 6 : packed; }

  std::optional<int> move(State& state, int action) const {
    if (action == 1 && state % 2 != 0) return std::nullopt;
    state = std::array{state + 999, state / 2, state * 3}[action] % 1000;
    return std::array{1, 3, has(Fault::kFreeMove) ? 0 : 2}[action];
  }

  // Admissible, and not consistent.
  int bound(State state) const {
    if (has(Fault::kBound) && state == 5) return 6;
    if (has(Fault::kDeadEnd) && state == 900) return search::kInfinite;
    return state == 0 ? static_cast<int>(has(Fault::kGoalBound)) : state % 3 == 0 ? 3 : 0;
  }

 private:
  bool has(Fault fault) const { return numbers_[0] == static_cast<int>(fault); }

  std::vector<int> numbers_;
};

const PuzzleDomain<Countdown> countdown{};

BOOST_AUTO_TEST_SUITE(puzzle_test)

BOOST_AUTO_TEST_CASE(a_sound_puzzle_conforms_and_is_solved_optimally) {
  for (int start = 0; start < 1000; start += 37) {
    const std::string text = fmt::format("0 {}", start);
    const Exploration explored = check_conformance(countdown, text, 5000, 0);
    BOOST_TEST((explored.is_whole && explored.states == 1000U));
    BOOST_TEST((countdown.solve(text, {}, {.weight = 2}, {}).cost == explored.optimum));
  }
  BOOST_TEST(countdown.solve("0 334", {}, {}, {}).plan == "triple less less");
  BOOST_TEST(!check_conformance(countdown, "0 500", 20, 0).is_whole);
}

BOOST_AUTO_TEST_CASE(each_fault_is_named) {
  const std::map<Fault, std::string> messages{
      {Fault::kBound, "the bound is 6, and there is a plan of cost 5"},
      {Fault::kDeadEnd, "and there is a plan"},
      {Fault::kGoalBound, "the bound is 1, and there is a plan of cost 0"},
      {Fault::kPacking, "after 'less less', pack() gives"},
      {Fault::kUnpacking, "after 'less less', unpack(pack"},
      {Fault::kFreeMove, "at the start, the move triple costs 0"}};
  for (const auto& fault : messages) {
    BOOST_CHECK_EXCEPTION(
        check_conformance(countdown, fmt::format("{} 9", static_cast<int>(fault.first)), 5000, 0), DataError,
        [&](const DataError& error) { return std::string_view(error.what()).contains(fault.second); });
  }
}

BOOST_AUTO_TEST_CASE(the_state_table_agrees_with_a_map_as_it_grows_and_splits) {
  search::StateTable<std::array<uint32_t, 3>> table;
  std::map<uint32_t, int> least;
  Rng rng(1);
  int wrong = 0;
  for (int i = 0; i < 400'000; ++i) {
    const auto key = static_cast<uint32_t>(rng.below(300'000));
    const auto g = static_cast<int>(rng.below(5));
    int& known = least.try_emplace(key, search::kInfinite).first->second;
    wrong +=
        static_cast<int>(table.least_g({0, 0, key}) != known || table.improve({0, 0, key}, g) != (g < known));
    known = std::min(known, g);
  }
  BOOST_TEST(wrong == 0);
  BOOST_TEST(table.bytes() < 3 * 16 * least.size());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::puzzle
