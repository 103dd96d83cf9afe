#include "stream/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "core/errors.h"

namespace coppice::stream {

Spool::~Spool() {
  if (descriptor_ >= 0) close(descriptor_);
}

Spool::Place Spool::add(std::string_view bytes) {
  constexpr size_t kBytesPerWrite = 1 << 20;
  if (descriptor_ < 0) {
    const char* named = std::getenv("TMPDIR");
    folder_ = named != nullptr && *named != '\0' ? named : "/var/tmp";  // /tmp is often memory
    std::string path = folder_ + "/coppice-XXXXXX";
    descriptor_ = mkostemp(path.data(), O_CLOEXEC);
    check(descriptor_ >= 0 && unlink(path.c_str()) == 0);
    posix_fadvise(descriptor_, 0, 0, POSIX_FADV_RANDOM);
  }
  const Place place{written_ + pending_.size(), static_cast<uint32_t>(bytes.size())};
  pending_ += bytes;
  if (pending_.size() < kBytesPerWrite) return place;
  while (!pending_.empty()) {
    const ssize_t count = write(descriptor_, pending_.data(), pending_.size());
    check(count > 0);
    written_ += count;
    pending_.erase(0, count);
  }
  return place;
}

std::string Spool::at(Place place) const {
  if (place.offset >= written_) return pending_.substr(place.offset - written_, place.size);
  std::string bytes(place.size, '\0');
  check(pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(place.offset)) == place.size);
  return bytes;
}

void Spool::check(bool succeeded) const {
  if (succeeded) return;
  throw DataError(
      "the input is too large for memory, and {} cannot hold it: {}; set TMPDIR to a folder that can",
      folder_, std::strerror(errno));
}

}  // namespace coppice::stream
