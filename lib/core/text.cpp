#include "core/text.h"

#include <iconv.h>
#include <strings.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <boost/property_tree/detail/xml_parser_utils.hpp>

#include "core/errors.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace coppice {

std::vector<std::string_view> split_lines(std::string_view text) {
  constexpr size_t kMostLines = 100'000'000;
  std::vector<std::string_view> lines;
  lines.reserve(16);
  while (!text.empty()) {
    if (lines.size() == kMostLines) throw DataError("more lines than the limit of {}", kMostLines);
    const size_t end =
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
  }
  return lines;
}

std::string_view trim(std::string_view text) {
  while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
  while (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
  return text;
}

bool starts_with_any_case(std::string_view text, std::string_view prefix) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): neither is shorter than the size given
  return text.size() >= prefix.size() && strncasecmp(text.data(), prefix.data(), prefix.size()) == 0;
}

bool has_extension(std::string_view path, const std::vector<std::string>& extensions) {
  return std::ranges::any_of(
      extensions, [&](const std::string& extension) { return boost::iends_with(path, extension); });
}

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0)
    throw DataError("byte {}: the text is marked as UTF-16 but is not", bytes.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

std::string plain_spaces(std::string text) {
  for (const auto& [odd, plain] : {std::pair{"\xC2\xA0", " "}, {"\xEF\xBB\xBF", ""}, {"\x1A", ""}}) {
    if (text.contains(odd)) text = boost::replace_all_copy(text, odd, plain);
  }
  return text;
}

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* next = text.begin(); next != text.end();) {
    if (utf::utf_traits<char>::decode(next, text.end()) >= utf::incomplete) return false;
  }
  return true;
}

std::string valid_utf8(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(text.begin(), text.end());
}

std::string one_line(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  auto letters = boost::locale::conv::utf_to_utf<char32_t>(text.begin(), text.end());
  std::ranges::replace_if(
      letters, [](char32_t c) { return c < U' ' || (c >= 0x7F && c < 0xA0) || c == 0xFFFE || c == 0xFFFF; },
      U' ');
  return boost::locale::conv::utf_to_utf<char>(letters);
}

std::string markup_text(std::string_view text) {
  return boost::property_tree::xml_parser::encode_char_entities(one_line(text));
}

void check_nesting(size_t depth) {
  if (depth > kDeepestNesting) throw DataError("it is nested deeper than the limit of {}", kDeepestNesting);
}

uint64_t hash_bytes(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace coppice
