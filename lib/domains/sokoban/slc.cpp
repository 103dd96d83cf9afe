#include "domains/sokoban/slc.h"

#include <expat.h>
#include <strings.h>

#include <memory>

#include "core/errors.h"
#include "core/text.h"

namespace coppice::sokoban {
namespace {

class Collector {
 public:
  // Editors save a file as Unicode and leave its declaration as it was, so that counts only for other bytes.
  explicit Collector(std::string_view file)
      : parser_(XML_ParserCreate(is_utf8(file) ? "UTF-8" : nullptr), XML_ParserFree) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) { of(self).open(name, attributes); },
        [](void* self, const char* /*name*/) { of(self).close(); });
    XML_SetCharacterDataHandler(
        parser_.get(), [](void* self, const char* text, int size) { of(self).add({text, text + size}); });
    if (XML_Parse(parser_.get(), file.data(), static_cast<int>(file.size()), XML_TRUE) == XML_STATUS_OK)
      return;
    const XML_Error error = XML_GetErrorCode(parser_.get());
    if (error == XML_ERROR_UNKNOWN_ENCODING) fail("the encoding is not known here; save the file as UTF-8");
    fail(fmt::format("the XML is malformed: {}", XML_ErrorString(error)));
    throw DataError("{}", fault_);
  }

  std::vector<Entry> entries;

 private:
  enum class Element { kLevel, kRow, kOther };

  static Collector& of(void* self) { return *static_cast<Collector*>(self); }
  bool within(Element element) const { return !open_.empty() && open_.back() == element; }

  void open(const char* name, const char** attributes) {
    const Element element = strcasecmp(name, "L") == 0       ? Element::kRow
                            : strcasecmp(name, "Level") == 0 ? Element::kLevel
                                                             : Element::kOther;
    if (open_.size() == kDeepestNesting)
      fail(fmt::format("it is nested deeper than the limit of {}", kDeepestNesting));
    if (within(Element::kRow)) fail(fmt::format("a row holds the element <{}>", name));
    if (element == Element::kRow && !within(Element::kLevel))
      fail("a row <L> is not directly inside a <Level>");
    if (element == Element::kLevel) {
      if (in_level_) fail("a <Level> is inside another");
      in_level_ = true;
      Entry& entry = entries.emplace_back(Entry{XML_GetCurrentLineNumber(parser_.get()), "", ""});
      for (; *attributes != nullptr; attributes += 2) {
        const auto is = [&](const char* key) { return strcasecmp(attributes[0], key) == 0; };
        if (is("Title") || is("Name") || (is("Id") && entry.name.empty())) entry.name = attributes[1];
      }
    }
    open_.push_back(element);
  }

  void close() {
    if (!fault_.empty()) return;
    add("\n");
    in_level_ = in_level_ && !within(Element::kLevel);
    open_.pop_back();
  }

  void add(std::string_view text) {
    if (fault_.empty() && within(Element::kRow)) entries.back().text += text;
  }

  // An exception must not pass through the parser, which is C.
  void fail(std::string_view cause) {
    if (!fault_.empty()) return;
    fault_ = fmt::format("line {}{}: {}", XML_GetCurrentLineNumber(parser_.get()),
                         in_level_ ? fmt::format(", instance '{}'", entries.back().name) : "", cause);
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  std::vector<Element> open_;
  bool in_level_ = false;
  std::string fault_;
};

}  // namespace

std::vector<Entry> split_slc(std::string_view file) {
  Collector collector(file);
  if (collector.entries.empty()) throw DataError("line 1: the XML has no <Level>");
  return std::move(collector.entries);
}

}  // namespace coppice::sokoban
