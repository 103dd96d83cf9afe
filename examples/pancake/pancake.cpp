// The pancake puzzle: sort a stack by flipping its top few over.
#include <fmt/ranges.h>

#include <numeric>

#include "puzzle/puzzle_domain.h"

namespace {

using namespace coppice;

class Pancakes {
 public:
  static constexpr std::string_view kName = "pancake";
  static constexpr std::string_view kSummary = "a stack to sort by flipping its top";
  static constexpr int kMost = 16;
  static constexpr int kActions = kMost - 1;  // action a flips a + 2 pancakes

  // Sizes from 0, top first. A smaller stack stands on sorted pancakes that never move.
  using State = std::array<uint8_t, kMost>;
  using Packed = uint64_t;

  static std::vector<GeneratorOption> generator_options() {
    return {{"size", "10", "Pancakes: a number, or a range 6-10"}};
  }

  static Generator generator(const std::map<std::string, std::string>& options) {
    const Range size = parse_range(options.at("size"));
    if (size.low < 2 || size.high > kMost) throw UsageError("--size runs from 2 to {}", kMost);
    return [size](Rng& rng) {
      std::vector<int> stack(size.draw(rng));
      std::ranges::iota(stack, 1);
      rng.shuffle(stack);
      return fmt::to_string(fmt::join(stack, " "));
    };
  }

  // Sizes from 1, top first: "3 1 2".
  explicit Pancakes(std::string_view text) : stack_(whole_numbers(text)) {
    if (size() < 2 || size() > kMost) throw DataError("a stack has 2 to {} pancakes, not {}", kMost, size());
    for (int place = 0; place < size(); ++place) {
      if (std::ranges::count(stack_, place + 1) != 1)
        throw DataError("wanted one pancake of size {}", place + 1);
      start_[place] = static_cast<uint8_t>(stack_[place] - 1);
    }
  }

  std::string text() const { return fmt::to_string(fmt::join(stack_, " ")); }
  State start() const { return start_; }
  static bool is_goal(const State& state) { return state == goal(); }
  static std::string action_name(int action) { return std::to_string(action + 2); }

  std::optional<int> move(State& state, int action) const {
    if (action + 2 > size()) return std::nullopt;
    std::reverse(state.begin(), state.begin() + action + 2);
    return 1;
  }

  // A gap lies between neighbours whose sizes are not consecutive, and a flip closes at most one.
  static int bound(const State& state) {
    int gaps = 0;
    for (int place = 0; place < kMost; ++place) gaps += std::abs(step_below(state, place)) == 1 ? 0 : 1;
    return gaps;
  }

  static Packed pack(const State& state) {
    Packed packed = 0;
    for (int place = 0; place < kMost; ++place) packed |= Packed{state[place]} << 4 * place;
    return packed;
  }

  static State unpack(Packed packed) {
    State state;
    for (int place = 0; place < kMost; ++place) state[place] = packed >> 4 * place & 15;
    return state;
  }

  // The rest is for learning a guide.

  static State goal() {
    State state;
    std::ranges::iota(state, 0);
    return state;
  }

  // The board is the stack. A piece's kind says how the pancake sits on the one below, and whether flipping
  // down to it would close a gap: the bound is loose when few flips do.
  static constexpr int kKinds = 4;
  BoardFeatures features() const { return BoardFeatures::plain(1, size(), kKinds); }

  std::vector<Piece> pieces(const State& state) const {
    std::vector<Piece> by_size(size());
    for (int place = 0; place < size(); ++place) {
      const int step = step_below(state, place);
      const bool closes = std::abs(state[place] + step - state[0]) == 1;
      by_size[state[place]] = place * kKinds + (step == 1 ? 0 : step == -1 ? 1 : closes ? 2 : 3);
    }
    return by_size;
  }

  static State state_of(std::span<const Piece> by_size) {
    State state = goal();
    for (size_t pancake = 0; pancake < by_size.size(); ++pancake)
      state[by_size[pancake] / kKinds] = static_cast<uint8_t>(pancake);
    return state;
  }

 private:
  int size() const { return static_cast<int>(stack_.size()); }

  // The plate counts as the largest pancake of all.
  static int step_below(const State& state, int place) {
    return (place + 1 < kMost ? state[place + 1] : kMost) - state[place];
  }

  std::vector<int> stack_;
  State start_ = goal();
};

const Registration<puzzle::PuzzleDomain<Pancakes>> registration;

}  // namespace
