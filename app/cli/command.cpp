#include "app/cli/command.hpp"

#include "app/cli/calls.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/cloud_format.hpp"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>

namespace voxelscope::cli {

CLI::Option* addInputOption(CLI::App& command, std::vector<std::string>& inputs) {
  return command
      .add_option("-i,--input", inputs,
                  listed(cloudFormatNames(), "or") +
                      " files, merged into one cloud; a folder of them; or "
                      "sample:room, sample:street, sample:city or sample:shapes, with options as in "
                      "sample:city?points=2000000&noise=0.01&seed=1")
      ->type_name("FILE");
}

CLI::Option* addBackendOption(CLI::App& command, std::optional<std::string>& backend,
                              const std::vector<std::string>& names) {
  return command
      .add_option("--backend", backend, joined(names, ", ") + "; by default the first that is available")
      ->type_name("NAME");
}

void addTimeLimit(CLI::App& command, double& seconds, const std::string& whose) {
  command
      .add_option("--time-limit", seconds,
                  whose + "; by default " + formatCount(static_cast<std::uint64_t>(seconds)))
      ->type_name("SECONDS")
      ->check(CLI::Range(0.1, 86400.0));
}

void parseWords(Words words, const std::function<void(CLI::App&)>& define) {
  CLI::App command;
  command.set_help_flag();
  define(command);
  std::ranges::reverse(words);  // CLI11 takes them from the back.
  try {
    command.parse(words);
  } catch (const CLI::ExtrasError&) {
    const Words extras = command.remaining();
    throw UnknownFlag("there is no " +
                      (extras.empty() ? "such flag" : extras[0].substr(0, extras[0].find('='))) + " here");
  } catch (const CLI::ParseError& mistake) {
    throw UsageError(mistake.what());
  }
}

void print(const std::string& text) {
  if (!(std::cout << printableLines(text) << std::flush))
    throw Error("cannot write to standard output: " + systemReason());
}

void printWarnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) std::cerr << "warning: " << printable(warning) << '\n';
}

}  // namespace voxelscope::cli
