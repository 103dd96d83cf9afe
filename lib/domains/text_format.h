// How a domain's instances are written in users' files.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace coppice {

// One instance in a file.
struct Entry {
  size_t line = 0;   // where it starts, from 1
  std::string name;  // empty if the file gives none
  std::string text;  // as the file has it
};

// What a file's entries may leave unsaid.
struct ImportContext {
  std::string path;
  std::string goal;                                          // from --goal
  std::function<std::string(const std::string& path)> read;  // another file, as text
};

// Called on a file's entries in order. A DataError spoils only that one.
using Completer = std::function<void(Entry&)>;

// A format only splits a file. Domain::canonical() then reads each entry, so a malformed one spoils no other.
struct TextFormat {
  std::string name;
  std::vector<std::string> extensions;
  // Throws DataError, starting with "line N", for a fault of the file as a whole.
  std::function<std::vector<Entry>(std::string_view file)> split;
  std::function<Completer(const ImportContext&)> completer;
};

// An instance, and the plan to write beside it.
struct Listing {
  std::string_view name;
  std::string_view text;
  std::string_view plan;
  bool solved = false;
};

}  // namespace coppice
