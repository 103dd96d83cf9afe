// A trainer's input, which may be larger than memory. The first items are held as they are. The rest wait on
// disk and are decoded whenever they are drawn, so the limit changes no result.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "core/errors.h"
#include "core/machine.h"
#include "stream/spool.h"

namespace coppice::stages {

// A message that a stock kept on disk.
template <class Message>
Message stocked(const std::string& bytes) {
  Message message;
  if (!message.ParseFromString(bytes))
    throw DataError("input put aside under $TMPDIR or /var/tmp came back damaged; check that disk");
  return message;
}

template <class Item>
class Stock {
 public:
  using Decode = std::function<Item(std::string)>;

  explicit Stock(Decode decode) : shelves_(std::make_shared<Shelves>(std::move(decode))) {}

  // The item takes so many bytes of memory. encode() gives what decodes to it, which is never empty.
  template <class Encode>
  void add(Item item, size_t bytes, const Encode& encode) {
    Shelves& shelves = *shelves_;
    shelves.bytes += sizeof(Item) + bytes;
    if (shelves.bytes > shelves.most_bytes) {
      places_.push_back(shelves.spool.add(encode()));
    } else {
      places_.push_back({shelves.held.size(), 0});
      shelves.held.push_back(std::move(item));
    }
  }

  size_t size() const { return places_.size(); }
  bool empty() const { return places_.empty(); }

  // On any thread. It is valid for as long as the pointer and the stock both last.
  std::shared_ptr<const Item> operator[](size_t index) const {
    const stream::Spool::Place place = places_[index];
    if (place.size == 0) return {std::shared_ptr<void>(), &shelves_->held[place.offset]};
    return std::make_shared<const Item>(shelves_->decode(shelves_->spool.at(place)));
  }

  // Takes out those whose index passes the test. Both parts keep their order.
  template <class Test>
  Stock take_if(const Test& test) {
    Stock taken(shelves_);
    size_t kept = 0;
    for (size_t i = 0; i < places_.size(); ++i)
      (test(i) ? taken.places_.emplace_back() : places_[kept++]) = places_[i];
    places_.resize(kept);
    return taken;
  }

 private:
  struct Shelves {
    explicit Shelves(Decode decoder) : decode(std::move(decoder)) {}
    Decode decode;
    uint64_t most_bytes = usable_memory_bytes() / 8;  // a trainer has up to four stocks
    uint64_t bytes = 0;
    std::deque<Item> held;
    stream::Spool spool;
  };

  explicit Stock(std::shared_ptr<Shelves> shelves) : shelves_(std::move(shelves)) {}

  std::shared_ptr<Shelves> shelves_;
  std::deque<stream::Spool::Place> places_;  // with a size of 0, the offset is an index of those held
};

// Of instances' texts.
class Texts : public Stock<std::string> {
 public:
  Texts() : Stock(std::identity()) {}
  void add(const std::string& text) {
    Stock::add(text, text.size(), [&] { return text; });
  }
};

}  // namespace coppice::stages
