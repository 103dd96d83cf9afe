#include "core/pages.h"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace coppice {
namespace {

// Huge pages start at multiples of their size, so this maps more and gives back the ends.
void* map_huge(size_t bytes) {
  constexpr size_t kHuge = Pages::kHugeBytes;
  const size_t whole = (bytes + kHuge - 1) / kHuge * kHuge;
  void* mapped = mmap(nullptr, whole + kHuge, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const size_t before = -reinterpret_cast<uintptr_t>(mapped) % kHuge;
  char* start = static_cast<char*>(mapped) + before;
  if (before > 0) munmap(mapped, before);
  munmap(start + whole, kHuge - before);
  madvise(start, bytes / kHuge * kHuge, MADV_HUGEPAGE);
  return start;
}

}  // namespace

Pages::Pages(size_t bytes) : memory_(bytes < kHugeBytes ? operator new(bytes) : map_huge(bytes), {bytes}) {}

void Pages::Release::operator()(void* memory) const {
  bytes < kHugeBytes ? operator delete(memory)
                     : void(munmap(memory, (bytes + kHugeBytes - 1) / kHugeBytes * kHugeBytes));
}

}  // namespace coppice
