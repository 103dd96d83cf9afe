// A tool's manual page, its section of the reference and its completion for bash, from its options.
#pragma once

#include <optional>
#include <span>
#include <string>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace coppice::cli {

// Nothing unless the only argument is --print-manual, --print-reference or --print-completion.
std::optional<std::string> describe_tool(const CLI::App& app, std::span<char* const> arguments);

}  // namespace coppice::cli
