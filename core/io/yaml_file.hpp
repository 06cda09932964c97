#pragma once

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/text/utf8_text.hpp"

#include <yaml-cpp/yaml.h>

namespace voxelscope {

/// Parses YAML and hands its root to `use`. Throws Error with the cause, also where `use` asks for a value
/// that is not there; the caller adds the name.
template <class Use>
void parseYaml(std::string_view text, const Use& use) {
  constexpr std::size_t kLongest = 16'000'000;
  if (text.size() > kLongest) throw Error("it is over the limit of " + formatBytes(kLongest) + " for YAML");
  try {
    use(YAML::Load(std::string(text)));
  } catch (const YAML::Exception& failure) {
    const std::string line =
        failure.mark.is_null() ? "" : "line " + std::to_string(failure.mark.line + 1) + ": ";
    throw Error(line + "its YAML cannot be read: " + printable(failure.msg));
  }
}

template <class Use>
void readYaml(const std::string& path, const Use& use) {
  const MappedFile file(path);
  parseYaml(Utf8Text(file.bytes()).view(), use);
}

}  // namespace voxelscope
