#include "domains/tsp/local_search.h"

#include <algorithm>
#include <numeric>

#include "core/random.h"

namespace coppice::tsp {
namespace {

class TwoOpt {
 public:
  explicit TwoOpt(const Distances& distances)
      : d_(distances),
        size_(distances.cities()),
        near_count_(std::min(size_ - 1, kNeighbours)),
        tour_(size_),
        place_(size_) {
    std::vector<City> others;
    for (int city = 0; city < size_; ++city) {
      others.resize(size_);
      std::ranges::iota(others, 0);
      others.erase(others.begin() + city);
      std::partial_sort(others.begin(), others.begin() + near_count_, others.end(), [&](City a, City b) {
        return std::pair(d_(city, a), a) < std::pair(d_(city, b), b);
      });
      near_.insert(near_.end(), others.begin(), others.begin() + near_count_);
    }
    std::ranges::iota(tour_, 0);
    for (auto next = tour_.begin() + 1; next != tour_.end(); ++next)
      std::iter_swap(next, std::ranges::min_element(next, tour_.end(), {},
                                                    [&](City city) { return d_(next[-1], city); }));
    for (int i = 0; i < size_; ++i) place_[tour_[i]] = i;
    waiting_ = tour_;
    descend();
  }

  // Swaps two neighbouring stretches, descends from there, and undoes it all if the tour is then longer.
  void kick(Rng& rng) {
    constexpr int kLongestStretch = 50;
    const auto stretch = [&] {
      return 1 + static_cast<int>(rng.below(std::min(kLongestStretch, (size_ - 2) / 2)));
    };
    const int begin = static_cast<int>(rng.below(size_));
    const int first = stretch();
    const int second = stretch();
    for (const int i : {-1, 0, first - 1, first, first + second - 1, first + second})
      waiting_.push_back(at(begin + i));
    gain_ = 0;
    done_.clear();
    reverse(begin, first + second);
    reverse(begin, second);
    reverse(begin + second, first);
    descend();
    if (gain_ >= 0) return;
    for (auto undo = std::exchange(done_, {}); !undo.empty(); undo.pop_back())
      reverse(undo.back()[0], undo.back()[1]);
  }

  std::vector<City> from_start() const {
    std::vector<City> tour(size_);
    std::ranges::rotate_copy(tour_, tour_.begin() + place_[0], tour.begin());
    return tour;
  }

 private:
  static constexpr int kNeighbours = 10;

  int wrap(int place) const { return (place + size_) % size_; }
  City at(int place) const { return tour_[wrap(place)]; }

  void reverse(int begin, int count) {
    const int last = begin + count - 1;
    gain_ += d_(at(begin - 1), at(begin)) + d_(at(last), at(last + 1)) - d_(at(begin - 1), at(last)) -
             d_(at(begin), at(last + 1));
    done_.push_back({begin, count});
    for (int i = 0; i < count / 2; ++i) {
      const int left = wrap(begin + i);
      const int right = wrap(last - i);
      std::swap(tour_[left], tour_[right]);
      place_[tour_[left]] = left;
      place_[tour_[right]] = right;
    }
  }

  // Joins the city to a near one, in place of the edge on one side of each.
  void improve(City a, int side) {
    const City after_a = at(place_[a] + side);
    for (const City b : std::span(near_).subspan(static_cast<size_t>(a) * near_count_, near_count_)) {
      if (d_(a, b) >= d_(a, after_a)) return;
      const City after_b = at(place_[b] + side);
      if (d_(a, b) + d_(after_a, after_b) >= d_(a, after_a) + d_(b, after_b)) continue;
      const int begin = place_[side > 0 ? after_a : a];
      const int count = wrap(place_[side > 0 ? b : after_b] - begin) + 1;
      2 * count <= size_ ? reverse(begin, count) : reverse(wrap(begin + count), size_ - count);
      waiting_.insert(waiting_.end(), {a, after_a, b, after_b});
      return;
    }
  }

  void descend() {
    while (!waiting_.empty()) {
      const City city = waiting_.back();
      waiting_.pop_back();
      improve(city, 1);
      improve(city, -1);
    }
  }

  const Distances& d_;
  int size_;
  int near_count_;
  std::vector<City> near_;  // [cities, near count]
  std::vector<City> tour_;
  std::vector<int> place_;
  std::vector<City> waiting_;
  std::vector<std::array<int, 2>> done_;  // the reversals since the last kick
  Length gain_ = 0;                       // and what they saved
};

}  // namespace

std::vector<City> good_tour(const Distances& distances, const std::function<bool()>& must_stop) {
  TwoOpt search(distances);
  Rng rng(0);
  const int cities = distances.cities();
  const int kicks = cities < 5 ? 0 : std::min(cities * cities / 4, 50 * cities);
  for (int kick = 0; kick < kicks && (kick % 64 != 0 || !must_stop()); ++kick) search.kick(rng);
  return search.from_start();
}

}  // namespace coppice::tsp
