// A tool's command line and its exit code. CLI11 stays behind this header, which keeps each main quick
// to compile and gives every option the same parsing, help and record of its value.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/values.h"
#include "core/stop.h"
#include "stream/job.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace coppice::cli {

class Tool {
 public:
  Tool(const std::string& name, const std::string& description, const std::string& examples);
  Tool(const Tool&) = delete;
  Tool& operator=(const Tool&) = delete;
  ~Tool();

  // The heading in the help for the options that follow.
  void section(std::string heading) { section_ = std::move(heading); }

  // Options that can change the output's records. Their values are recorded, and --resume compares them.
  // A name without dashes is a required positional argument.
  void option(const std::string& name, Value value, const std::string& help);
  void flag(const std::string& name, bool& target, const std::string& help);

  // An option that may differ between a run and its resumption.
  void run_option(const std::string& name, const Value& value, const std::string& help);
  // A file that is read beside the main input.
  void side_input(const std::string& name, std::string& path, const std::string& help);

  // For an option that is only sometimes such a file.
  void may_read(const std::string& value, std::function<bool(std::string_view)> is_path);

  void add_inputs(const std::string& help);
  void add_threads();
  void add_seed();
  // --shard, and --time-limit for the whole run.
  void add_mapping();

  // Each parses the command line, does the work and returns the exit code.
  int write_stream(int argc, char** argv, const std::function<void(stream::Job&)>& work);
  int write_text(int argc, char** argv,
                 const std::function<void(const stream::JobOptions&, stream::OutputFile&)>& work);

 private:
  int run(int argc, char** argv, const std::function<void()>& work);
  void finish_options(int argc, char** argv);
  void say(std::string_view message, std::string_view advice) const;
  void say_stopped(std::string_view reason) const;
  [[noreturn]] void give_up() const;

  std::unique_ptr<CLI::App> app_;
  std::string section_ = "Options";
  stream::JobOptions job_;
  bool has_inputs_ = false;
  bool dry_run_ = false;
  std::optional<uint64_t> seed_ = 0;
  double time_limit_ = kForever;
  std::vector<std::pair<std::string, std::function<std::string()>>> settings_;
  std::vector<std::pair<const std::string*, std::function<bool(std::string_view)>>> side_inputs_;
};

}  // namespace coppice::cli
