#include "app/cli/command.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <iostream>

namespace voxelscope::cli {

void addInputOption(CLI::App& command, std::vector<std::string>& inputs) {
  command
      .add_option(
          "-i,--input", inputs,
          "PCD, PLY, KITTI .bin or nuScenes .pcd.bin files, merged into one cloud; or sample:room, "
          "sample:street, "
          "sample:city or sample:shapes, with options as in sample:city?points=2000000&noise=0.01&seed=1")
      ->required()
      ->type_name("FILE");
}

void print(const std::string& text) {
  if (!(std::cout << text << std::flush)) throw Error("cannot write to standard output: " + systemReason());
}

void printWarnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) std::cerr << "warning: " << printable(warning) << '\n';
}

}  // namespace voxelscope::cli
