// COPPICE_FUZZ names the target, and without it the names are listed. The first argument is the corpus
// folder.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "core/errors.h"
#include "fuzz/targets.h"

namespace {
coppice::fuzz::Target target;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const char* name = std::getenv("COPPICE_FUZZ");
  for (const auto& each : coppice::fuzz::all_targets()) {
    if (name == nullptr) std::cout << each.name << '\n';
    if (name != nullptr && each.name == name) target = each;
  }
  if (!target.run) std::exit(name == nullptr ? 0 : 2);
  const std::filesystem::path corpus = *argc > 1 ? (*argv)[1] : "";
  int count = 0;
  for (const std::string& seed : target.seeds()) {
    if (is_directory(corpus)) std::ofstream(corpus / fmt::format("seed-{}", count++)) << seed;
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  try {
    target.run({bytes, size});
  } catch (const coppice::DataError&) {
  } catch (const coppice::UsageError&) {
  }
  return 0;
}
