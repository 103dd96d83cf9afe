// Text as users save it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace coppice {

// Lines end with LF, CR LF or CR; the last needs no ending. Throws DataError past 100 million.
std::vector<std::string_view> split_lines(std::string_view text);

std::string_view trim(std::string_view text);
inline bool is_blank(std::string_view line) { return trim(line).empty(); }
bool starts_with_any_case(std::string_view text, std::string_view prefix);

// Each has its dot. Case does not matter.
bool has_extension(std::string_view path, const std::vector<std::string>& extensions);

// The bytes of a file as UTF-8, following its byte-order mark. Without a mark they are left as they are.
std::string decode_text(std::string bytes);

// Web pages give no-break spaces, joined files give byte-order marks in the middle, and DOS ends with Ctrl-Z.
std::string plain_spaces(std::string text);

bool is_utf8(std::string_view text);

// The text without any bytes that are not UTF-8.
std::string valid_utf8(std::string_view text);

// The text with each control character made a space, so that it stays on one line and cannot steer a
// terminal.
std::string one_line(std::string_view text);

// The text on one line, as XML or HTML content or as an attribute's value.
std::string markup_text(std::string_view text);

// Of brackets or elements within each other. Throws DataError past kDeepestNesting.
inline constexpr size_t kDeepestNesting = 100;
void check_nesting(size_t depth);

// XXH3, 64 bits. Streams store these hashes, so the function is part of the format.
uint64_t hash_bytes(std::string_view bytes, uint64_t seed = 0);

}  // namespace coppice
