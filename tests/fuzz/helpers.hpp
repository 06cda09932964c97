#pragma once

#include "core/base/descriptor.hpp"
#include "core/cloud/raw_cloud.hpp"
#include "core/cloud/survey.hpp"
#include "core/normals/settings.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <stdexcept>

namespace voxelscope::test {

/// For the parsers that take a path.
class MemoryFile {
public:
  explicit MemoryFile(std::string_view bytes) : m_file(memfd_create("input", MFD_CLOEXEC)) {
    if (write(m_file.get(), bytes.data(), bytes.size()) != std::ssize(bytes))
      throw std::logic_error("cannot write the input");
  }
  std::string path() const { return "/proc/self/fd/" + std::to_string(m_file.get()); }

private:
  Descriptor m_file;
};

/// What opening goes on to do with whatever a reader accepts.
inline void use(RawCloud raw) {
  const Cloud cloud = localise(std::move(raw));
  const auto fits = [&](const Field& field) {
    return std::visit([&](const auto& values) { return values.size() == cloud.points.size(); }, field.values);
  };
  if (!std::ranges::all_of(cloud.fields, fits) || cloud.rows == 0)
    throw std::logic_error("the cloud contradicts itself");
  if (cloud.points.size() < 200) suggestSettings(surveyCloud(cloud).spacing);
}

/// The last byte of the input varies the options.
inline unsigned knobOf(std::string_view bytes) {
  return bytes.empty() ? 0 : static_cast<unsigned char>(bytes.back());
}

}  // namespace voxelscope::test
