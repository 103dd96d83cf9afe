#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

#include "core/errors.h"
#include "core/text.h"

namespace coppice {

// Throws DataError unless the text is one JSON value, nested no deeper than kDeepestNesting.
inline nlohmann::json parse_json(std::string_view text) {
  using Json = nlohmann::json;
  try {
    return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
      check_nesting(depth);
      return true;
    });
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw DataError("wanted one JSON object a line: {:.160}", valid_utf8(cause.substr(cause.find(": ") + 2)));
  }
}

}  // namespace coppice
