#include "core/shared_text.h"

#include <map>
#include <mutex>

#include "core/errors.h"
#include "core/text.h"

namespace coppice {
namespace {

constexpr size_t kReferenceSize = 17;

std::mutex mutex;
std::map<std::string, std::string, std::less<>> texts;

}  // namespace

std::string share_text(std::string_view text) {
  std::string reference = fmt::format("@{:016x}", hash_bytes(text));
  const std::scoped_lock lock(mutex);
  texts.try_emplace(reference, text);
  return reference;
}

std::optional<std::string_view> reference_in(std::string_view instance) {
  const std::string_view start = instance.substr(0, kReferenceSize);
  const bool is_one = start.starts_with('@') && start.size() == kReferenceSize &&
                      start.find_first_not_of("0123456789abcdef", 1) == std::string_view::npos;
  return is_one ? std::optional(start) : std::nullopt;
}

const std::string& shared_text(std::string_view reference) {
  const std::scoped_lock lock(mutex);
  const auto found = texts.find(reference);
  if (found == texts.end()) {
    throw DataError(
        "its map {} is missing; that comes as \"shared\" with the first record that uses it, so choose "
        "records with filter-stream",
        reference);
  }
  return found->second;
}

}  // namespace coppice
