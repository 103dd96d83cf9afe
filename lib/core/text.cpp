#include "core/text.h"

#include <iconv.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "core/errors.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace coppice {

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end =
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
  }
  return lines;
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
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

std::string valid_utf8(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(text.begin(), text.end());
}

std::string one_line(std::string_view text) {
  auto letters = boost::locale::conv::utf_to_utf<char32_t>(text.begin(), text.end());
  std::ranges::replace_if(
      letters, [](char32_t c) { return c < U' ' || (c >= 0x7F && c < 0xA0); }, U' ');
  return boost::locale::conv::utf_to_utf<char>(letters);
}

uint64_t hash_bytes(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace coppice
