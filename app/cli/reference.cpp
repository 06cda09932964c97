#include "app/cli/reference.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

namespace voxelscope::cli {
namespace {

std::vector<const CLI::App*> commandsOf(const CLI::App& program) {
  return program.get_subcommands([](const CLI::App*) { return true; });
}

std::vector<std::string> flagsOf(const CLI::Option& option) {
  std::vector<std::string> flags;
  for (const std::string& name : option.get_snames()) flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flags.push_back("--" + name);
  return flags;
}

/// The empty character at its start keeps a dot or a quote from being a request.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) escaped += c == '\\' ? "\\e" : (c == '-' ? "\\-" : std::string(1, c));
  return escaped;
}

std::string optionEntries(const CLI::App& command) {
  std::string text;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(joined(flagsOf(*option), ", ")),
                        roff(option->get_expected_max() > 0 ? option->get_type_name() : ""),
                        roff(option->get_description()));
  }
  return text;
}

std::string commandEntry(const CLI::App& command, const std::string& name) {
  return fmt::format(".SS {}\n{}.\n{}", name, roff(command.get_description()), optionEntries(command));
}

std::string wordsOf(const CLI::App& command) {
  std::vector<std::string> words;
  for (const CLI::App* inner : commandsOf(command)) {
    words.push_back(inner->get_name());
    if (command.get_parent() != nullptr) words.push_back(wordsOf(*inner));
  }
  for (const CLI::Option* option : command.get_options())
    std::ranges::move(flagsOf(*option), std::back_inserter(words));
  return joined(words, " ");
}

}  // namespace

std::string manPage(const CLI::App& program) {
  std::string text = fmt::format(
      ".TH VOXELSCOPE\\-CLI 1 \"\" Voxelscope\n.ad l\n.SH NAME\n{0} \\- {1}\n"
      ".SH SYNOPSIS\n.B {0}\n.I COMMAND\n.RI [ OPTION ...]\n.SH OPTIONS\n{2}.SH COMMANDS\n",
      roff(program.get_name()), roff(program.get_description()), optionEntries(program));
  for (const CLI::App* command : commandsOf(program)) {
    text += commandEntry(*command, command->get_name());
    for (const CLI::App* inner : commandsOf(*command))
      text += commandEntry(*inner, command->get_name() + " " + inner->get_name());
  }
  return text +
         ".SH EXIT STATUS\n0 for success, 1 for bad input or a failed run, 2 for wrong usage, and 3 for a "
         "failed accuracy gate.\n.SH SEE ALSO\n.BR voxelscope (1)\n";
}

std::string bashCompletion(const CLI::App& program) {
  std::string cases;
  for (const CLI::App* command : commandsOf(program))
    cases += fmt::format("        {}) words='{}' ;;\n", command->get_name(), wordsOf(*command));
  return fmt::format(R"(_voxelscope_cli() {{
    local words=
    case ${{COMP_WORDS[1]}} in
{}    esac
    [[ $2 == -* || $3 == lab ]] || words=
    ((COMP_CWORD > 1)) || words='{}'
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _voxelscope_cli {}
)",
                     cases, wordsOf(program), program.get_name());
}

}  // namespace voxelscope::cli
