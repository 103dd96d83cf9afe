#include "cli/tool.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "cli/manual.h"
#include "cli/process.h"
#include "core/errors.h"
#include "core/machine.h"
#include "core/progress.h"
#include "core/text.h"

#if __has_include(<google/protobuf/stubs/logging.h>)
#include <google/protobuf/stubs/logging.h>
#else
#include <absl/log/globals.h>
#endif

namespace coppice::cli {
namespace {

enum ExitCode { kDone = 0, kBadData = 1, kBadUsage = 2, kInterrupted = 75 };

constexpr const char* kRunSection = "Running";

// After a signal: the seconds to wait for the work to stop, and for the process to.
constexpr double kPatienceWithWork = 1;
constexpr double kPatience = 1.5;

// A bad record is reported once, with its place. Version 22 moved the log to Abseil.
void silence_protobuf() {
#if __has_include(<google/protobuf/stubs/logging.h>)
  google::protobuf::SetLogHandler(nullptr);
#else
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
#endif
}

// Suggests the option that starts most like the first word that was not understood.
std::string describe_unknown(const CLI::App& app) {
  const std::string word = app.remaining().at(0);
  std::string advice;
  ptrdiff_t longest = 4;
  for (const CLI::Option* option : app.get_options()) {
    const std::string name = option->get_name();
    const ptrdiff_t common = std::ranges::mismatch(word, name).in1 - word.begin();
    if (common > longest) advice = fmt::format("; did you mean {}?", name);
    longest = std::max(longest, common);
  }
  return fmt::format("{} was not expected{}", word, advice);
}

}  // namespace

Tool::Tool(const std::string& name, const std::string& description, const std::string& examples)
    : app_(std::make_unique<CLI::App>(description, name)) {
  app_->footer("Examples:\n" + examples);
  app_->get_formatter()->column_width(34);
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 206  // which would wrap an example in mid-command
  app_->get_formatter()->enable_description_formatting(false);
  app_->get_formatter()->enable_footer_formatting(false);
#endif
  app_->option_defaults()->group(section_);
  app_->get_help_ptr()->group(section_);
  app_->set_version_flag("--version", name + " (Coppice) " COPPICE_VERSION);
  app_->set_config("--config", "", "Read options from a file of 'name = value' lines")->type_name("FILE");
  app_->get_config_formatter_base()->arrayDelimiter(';');  // or values would be split at spaces
  app_->allow_config_extras(CLI::config_extras_mode::error);
  app_->add_flag("-q,--quiet", job_.quiet, "Print no progress");
  app_->add_flag("--dry-run", dry_run_, "Only read the command line, and list the main inputs");
  app_->add_option("-o,--output", job_.output, "Write here instead of to standard output")
      ->type_name("FILE")
      ->group(kRunSection);
}

Tool::~Tool() = default;

void Tool::run_option(const std::string& name, const Value& value, const std::string& help) {
  const auto parse_each = [name, parse = value.parse](const CLI::results_t& words) {
    try {
      std::ranges::for_each(words, parse);
    } catch (const UsageError& error) {
      throw UsageError("{}: {}", name, error.what());
    }
    return true;
  };
  const std::string usual = value.show();
  CLI::Option* added =
      app_->add_option(name, parse_each, usual.empty() ? help : fmt::format("{} (default: {})", help, usual));
  added->type_name(value.type)->group(section_);
  if (name.starts_with('-')) {
    added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  } else {
    added->required();
  }
}

void Tool::option(const std::string& name, Value value, const std::string& help) {
  run_option(name, value, help);
  settings_.emplace_back(name.substr(name.find(',') + 1), std::move(value.show));
}

void Tool::flag(const std::string& name, bool& target, const std::string& help) {
  app_->add_flag(name, target, help)->group(section_);
  settings_.emplace_back(name, [&] { return target ? "on" : "off"; });
}

void Tool::side_input(const std::string& name, std::string& path, const std::string& help) {
  run_option(name, cli::path(path), help);
  may_read(path, [](std::string_view value) { return !value.empty(); });
}

void Tool::may_read(const std::string& value, std::function<bool(std::string_view)> is_path) {
  side_inputs_.emplace_back(&value, std::move(is_path));
}

void Tool::add_inputs(const std::string& help) {
  app_->add_option("FILE", job_.inputs, help + "; none, or -, is standard input")->type_name("");
  has_inputs_ = true;
}

void Tool::add_threads() {
  section(kRunSection);
  job_.threads = usable_processors();
  run_option("-j,--jobs", count(job_.threads, 1, 1024),
             "Threads; the default is the processors that this job may use");
}

void Tool::add_seed() {
  section(kRunSection);
  option("--seed", count(seed_), "Seed for all random choices");
}

void Tool::add_mapping() {
  section(kRunSection);
  const auto parse = [this](const std::string& word) { job_.shard = parse_shard(word); };
  run_option("--shard", {"K/N", parse, [] { return "0/1"; }},
             "Take only the records whose position mod N is K");
  run_option("--time-limit", duration(time_limit_),
             "Stop the whole run after this long, with exit 75 (default: none)");
}

int Tool::write_stream(int argc, char** argv, const std::function<void(stream::Job&)>& work) {
  app_->add_flag("--resume", job_.resume, "Continue the -o file from where an earlier run stopped")
      ->group(kRunSection);
  return run(argc, argv, [&] {
    if (has_extension(job_.output, {".txt", ".sok", ".xsb", ".csv", ".json", ".jsonl"}))
      say(job_.output, " will be a binary stream; dump-stream and evaluate make text of one");
    stream::Job job(job_);
    const Watchdog watchdog(kPatienceWithWork, [&] {
      job.abandon();
      give_up();
    });
    job.complete([&] { work(job); });
  });
}

int Tool::write_text(int argc, char** argv,
                     const std::function<void(const stream::JobOptions&, stream::OutputFile&)>& work) {
  return run(argc, argv, [&] {
    stream::OutputFile output(job_.output, stream::all_inputs(job_));
    work(job_, output);
    output.commit();
  });
}

void Tool::finish_options(int argc, char** argv) {
  if (has_inputs_ && job_.inputs.empty()) job_.inputs.emplace_back("-");
  for (const auto& [path, is_path] : side_inputs_) {
    if (is_path(*path)) job_.side_inputs.push_back(*path);
  }
  pb::Command& command = job_.command;
  command.set_tool(app_->get_name());
  command.set_version(COPPICE_VERSION);
  command.set_seed(seed_.value_or(0));
  for (int i = 1; i < argc; ++i) command.add_arguments(valid_utf8(argv[i]));
  for (const auto& [name, show] : settings_) {
    const std::string value = show();
    command.add_settings(name + " " + (value.empty() ? "unset" : value));
  }
  set_run_time_limit(time_limit_);
  Progress::describe_run(command.tool(), job_.quiet);
}

void Tool::say(std::string_view message, std::string_view advice) const {
  std::cerr << fmt::format("{}: {}{}\n", app_->get_name(), one_line(message), advice);
}

void Tool::say_stopped(std::string_view reason) const {
  const bool resumable = !job_.output.empty() && app_->get_option_no_throw("--resume") != nullptr;
  say(reason, resumable ? "; run it again with --resume to go on" : "");
}

void Tool::give_up() const {
  say_stopped("stopped by a signal");
  std::_Exit(kInterrupted);
}

int Tool::run(int argc, char** argv, const std::function<void()>& work) {
  const auto report = [&](std::string_view message, std::string_view advice, ExitCode code) {
    say(message, advice);
    return code;
  };
  try {
    keep_freed_memory();
    silence_protobuf();
    if (const auto text = describe_tool(*app_, {argv + 1, argv + argc})) {
      std::cout << *text;
      return kDone;
    }
    app_->parse(argc, argv);
    const Watchdog watchdog(kPatience, [&] { give_up(); });
    finish_options(argc, argv);
    if (!dry_run_) work();
    for (const std::string& input : job_.inputs) {
      if (dry_run_) std::cout << input << '\n';
    }
    return kDone;
  } catch (const CLI::Success& help) {
    return app_->exit(help);
  } catch (const ReaderGone&) {
    return kDone;
  } catch (const CLI::ExtrasError&) {
    return report(describe_unknown(*app_), " (see --help)", kBadUsage);
  } catch (const CLI::Error& error) {
    return report(error.what(), " (see --help)", kBadUsage);
  } catch (const UsageError& error) {
    return report(error.what(), "", kBadUsage);
  } catch (const Interrupted& error) {
    say_stopped(error.what());
    return kInterrupted;
  } catch (const std::bad_alloc&) {
    return report("out of memory", "; give it more, or lower -j, --memory-limit or --batch", kBadData);
  } catch (const std::exception& error) {
    const std::string_view message = error.what();  // LibTorch appends a stack trace
    return report(message.substr(0, message.find("\nException raised")), "", kBadData);
  }
}

}  // namespace coppice::cli
