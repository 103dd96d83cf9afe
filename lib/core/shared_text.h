// Text that many instances have in common, such as a map. An instance that uses one starts with its
// reference: an @ and its hash in hexadecimal. A stream holds it once a segment, and a process once.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace coppice {

// Keeps the text for the rest of the run, and gives its reference.
std::string share_text(std::string_view text);
// The reference that an instance's text starts with, if any.
std::optional<std::string_view> reference_in(std::string_view instance);
// Throws DataError if no such text has been shared.
const std::string& shared_text(std::string_view reference);

}  // namespace coppice
