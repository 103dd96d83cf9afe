#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace coppice::stream {

// Bytes put aside on disk, in a file without a name under $TMPDIR or /var/tmp, which goes with the process.
class Spool {
 public:
  struct Place {
    uint64_t offset;
    uint32_t size;
  };

  Spool() = default;
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  Place add(std::string_view bytes);
  // On any thread, while nothing is added.
  std::string at(Place place) const;

 private:
  void check(bool succeeded) const;

  std::string folder_;
  int descriptor_ = -1;  // until the first bytes
  uint64_t written_ = 0;
  std::string pending_;
};

}  // namespace coppice::stream
