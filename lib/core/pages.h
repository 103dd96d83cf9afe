#pragma once

#include <cstddef>
#include <memory>

namespace coppice {

// Memory that is not initialised. A large piece comes straight from the kernel, in huge pages where it has
// them, which are far quicker to fault in, to reach at random and to give back.
class Pages {
 public:
  static constexpr size_t kHugeBytes = size_t{2} << 20;

  Pages() = default;
  explicit Pages(size_t bytes);

  template <class T>
  T* as() const {
    return static_cast<T*>(memory_.get());
  }

 private:
  struct Release {
    void operator()(void* memory) const;
    size_t bytes;
  };
  std::unique_ptr<void, Release> memory_{nullptr, {0}};
};

}  // namespace coppice
