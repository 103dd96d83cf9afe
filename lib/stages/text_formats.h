// From the bytes of a user's file to instances, in every domain's formats and in JSON lines.
#pragma once

#include <string>
#include <vector>

#include "domains/domain.h"

namespace coppice::stages {

struct Format {
  const Domain* domain;  // null for JSON lines, which hold any
  TextFormat text;
};

std::vector<Format> all_formats();
// The one named, or else that of the path's extension. Pipes have none, and are read as the first format.
Format format_of(const std::string& path, const std::string& name);

// What a format splits. Throws DataError if the bytes are not text.
std::string plain_text(std::string bytes);

struct Imported {
  const Domain* domain;  // null until a line of JSON has named it
  Entry entry;
  std::string fault;

  // Each sets the fault if the entry is malformed. Parsing leaves the canonical text, on any thread.
  void complete(const Completer& completer);
  void parse();
};

}  // namespace coppice::stages
