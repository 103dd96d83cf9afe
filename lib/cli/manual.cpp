#include "cli/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "core/text.h"

namespace coppice::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped;
  for (const char c : text)
    escaped += c == '\\'   ? "\\e"
               : c == '-'  ? "\\-"
               : c == '\'' ? "\\(aq"
               : c == '\n' ? "\n\\&"
                           : std::string(1, c);
  return "\\&" + escaped;
}

std::vector<std::string> names_of(const CLI::Option& option) {
  std::vector<std::string> names;
  for (const std::string& name : option.get_snames()) names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) names.push_back("--" + name);
  return names;
}

std::string value_of(const CLI::Option& option) {
  return option.get_expected_min() == 0 ? "" : option.get_type_name();
}

std::string manual_page(const CLI::App& app) {
  const std::string& description = app.get_description();
  std::string summary = one_line(description.substr(0, description.find_first_of(".:")));
  summary[0] = static_cast<char>(std::tolower(summary[0]));
  std::string usage = "[OPTIONS]";
  std::vector<std::pair<std::string, std::string>> sections;
  for (const CLI::Option* option : app.get_options()) {
    const std::string heading =
        option->get_positional() ? "ARGUMENTS" : boost::to_upper_copy(option->get_group());
    if (option->get_positional())
      usage += option->get_required() ? " " + option->get_name() : " [" + option->get_name() + "...]";
    auto section = std::ranges::find(sections, heading, [](const auto& each) { return each.first; });
    if (section == sections.end()) section = sections.emplace(section, heading, "");
    section->second += fmt::format(
        ".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
        roff(option->get_positional() ? option->get_name() : boost::join(names_of(*option), ", ")),
        boost::replace_all_copy(roff(value_of(*option)), "|", "|\\:"),
        boost::replace_all_copy(roff(option->get_description()), "\n", "\n.br\n"));
  }
  std::string page = fmt::format(
      ".TH {} 1 \"\" \"Coppice {}\" \"Coppice\"\n.nh\n.ad l\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n\\fB{}\\fR "
      "{}\n.SH DESCRIPTION\n{}\n",
      boost::to_upper_copy(app.get_name()), COPPICE_VERSION, app.get_name(), roff(summary),
      roff(app.get_name()), usage, roff(description));
  for (const auto& [heading, options] : sections) page += fmt::format(".SH \"{}\"\n{}", heading, options);
  page += ".SH EXAMPLES\n";
  const std::string footer = app.get_footer();
  for (const std::string_view line : split_lines(footer)) {
    if (line.starts_with(' ')) page += fmt::format(".PP\n{}\n", roff(trim(line)));
  }
  return page + R"(.SH "EXIT STATUS"
.TP
0
Done.
.TP
1
Bad data, a failed check or failed I/O.
.TP
2
Bad usage.
.TP
75
Stopped with work left, by a signal or a time limit.
)";
}

std::string markdown(const std::string& text) {
  std::string escaped;
  for (const char c : text)
    escaped += c == '\n' ? "<br>" : c == '|' || c == '*' ? std::string{'\\', c} : std::string{c};
  return escaped;
}

std::string reference_section(const CLI::App& app) {
  std::string text = fmt::format("\n## {}\n\n{}\n\n| Option | Meaning |\n|---|---|\n", app.get_name(),
                                 markdown(one_line(app.get_description())));
  for (const std::string& group : app.get_groups()) {
    if (group != "Options") text += fmt::format("| **{}** | |\n", markdown(group));
    for (const CLI::Option* option :
         app.get_options([&](const CLI::Option* each) { return each->get_group() == group; })) {
      const std::string usage =
          (option->get_positional() ? option->get_name() : boost::join(names_of(*option), ", ")) + " " +
          value_of(*option);
      text += fmt::format("| `{}` | {} |\n", markdown(std::string(trim(usage))),
                          markdown(option->get_description()));
    }
  }
  const std::string footer = app.get_footer();
  return text + fmt::format("\n```text{}\n```\n",
                            boost::replace_all_copy(footer.substr(footer.find('\n')), "\n  ", "\n"));
}

// A value's type is its choices in lower case, or a placeholder in capitals, or some of each.
std::string choices_in(const std::string& type) {
  std::vector<std::string> words;
  boost::split(words, type.substr(0, type.find('[')),
               [](char letter) { return letter == '|' || letter == ','; });
  std::erase_if(words, [](const std::string& word) {
    return word.empty() || word[0] < 'a' || word[0] > 'z' ||
           word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos;
  });
  return boost::join(words, " ");
}

std::string completion(const CLI::App& app) {
  std::string cases;
  std::string arguments = "file";
  std::vector<std::string> all;
  const auto action = [](const std::string& type) {
    return type.starts_with("FILE") ? "kind=file"
           : type == "DIR"          ? "kind=directory"
                                    : "words='" + choices_in(type) + "'";
  };
  for (const CLI::Option* option : app.get_options()) {
    const std::vector<std::string> names = names_of(*option);
    all.append_range(names);
    if (option->get_positional()) {
      arguments = action(option->get_required() ? value_of(*option) : "FILE");
    } else if (!value_of(*option).empty()) {
      cases += fmt::format("    {}) {} ;;\n", fmt::join(names, " | "), action(value_of(*option)));
    }
  }
  return fmt::format(R"(_coppice_{0}() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} words='' kind=''
  if [[ $word == = ]]; then word=''; elif [[ $before == = ]]; then before=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  case $before in
{1}    *) if [[ $word == -* ]]; then words='{2}'; else {3}; fi ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" ${{kind:+-A "$kind"}} -- "$word")
}}
complete -o filenames -F _coppice_{0} {4}
)",
                     boost::replace_all_copy(app.get_name(), "-", "_"), cases, fmt::join(all, " "), arguments,
                     app.get_name());
}

}  // namespace

std::optional<std::string> describe_tool(const CLI::App& app, std::span<char* const> arguments) {
  const std::string_view only = arguments.size() == 1 ? arguments[0] : "";
  if (only == "--print-manual") return manual_page(app);
  if (only == "--print-reference") return reference_section(app);
  if (only == "--print-completion") return completion(app);
  return std::nullopt;
}

}  // namespace coppice::cli
