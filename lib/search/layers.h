// The open list of the searches that go by depth, with a queue for each.
//
// A beam expands the best `width` nodes at each depth in turn, and leaves the rest. Rectangle search (Lemons,
// Ruml, Holte and Linares Lopez, 2024) starts again from the top for ever: round i expands one more node at
// each depth that it has been to, and then i nodes at each of `aspect` new depths.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "search/bucket_queue.h"
#include "search/settings.h"

namespace coppice::search {

class Layers {
 public:
  explicit Layers(const Settings& settings)
      : is_beam_(settings.algorithm == Algorithm::kBeam),
        width_(settings.width),
        aspect_(settings.aspect),
        quota_(is_beam_ ? width_ : 1) {}

  void push(size_t depth, size_t key, NodeId node) {
    if (depth >= layers_.size()) layers_.resize(depth + 1);
    layers_[depth].push_back({key, node});
    if (!is_beam_) std::ranges::push_heap(layers_[depth], kLater);
    ++size_;
  }

  // Takes the best node at the current depth, unless that has had its share of expansions.
  NodeId pop() {
    if (quota_ == 0 || layers_.empty() || layers_[depth_].empty()) return kNoNode;
    std::vector<Entry>& layer = layers_[depth_];
    std::ranges::pop_heap(layer, kLater);
    const NodeId node = layer.back().node;
    layer.pop_back();
    --size_;
    return node;
  }

  void count_expansion() { --quota_; }

  // Goes to the next depth. False if a beam has none.
  bool advance() {
    if (is_beam_) {
      size_ -= std::exchange(layers_[depth_], {}).size();
      if (++depth_ == layers_.size()) return false;
      std::ranges::make_heap(layers_[depth_], kLater);
      quota_ = width_;
      return true;
    }
    do {
      if (++depth_ >= std::min(round_ * aspect_, layers_.size())) {
        depth_ = 0;
        ++round_;
      }
    } while (size_ > 0 && layers_[depth_].empty());
    quota_ = depth_ < (round_ - 1) * aspect_ ? 1 : round_;
    return true;
  }

  // Vectors keep room to grow.
  size_t bytes() const { return size_ * sizeof(Entry) * 3 / 2; }

 private:
  struct Entry {
    size_t key;
    NodeId node;
  };
  static constexpr auto kLater = [](const Entry& a, const Entry& b) {
    return a.key != b.key ? a.key > b.key : a.node < b.node;
  };

  bool is_beam_;
  size_t width_;
  size_t aspect_;
  size_t quota_;
  size_t depth_ = 0;
  size_t round_ = 1;
  size_t size_ = 0;
  std::vector<std::vector<Entry>> layers_;
};

}  // namespace coppice::search
