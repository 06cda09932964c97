#include "app/cli/command.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/cloud_format.hpp"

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

void print(const std::string& text) {
  if (!(std::cout << printableLines(text) << std::flush))
    throw Error("cannot write to standard output: " + systemReason());
}

void printWarnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) std::cerr << "warning: " << printable(warning) << '\n';
}

}  // namespace voxelscope::cli
