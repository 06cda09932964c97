#include "core/io/sweep_labels.hpp"

#include "core/base/text.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/point_table.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace voxelscope {

void addLabelsBeside(const std::string& sweep, RawCloud& cloud, const ReadOptions& options) {
  namespace fs = std::filesystem;
  fs::path path = fs::path(sweep).replace_extension(".label");
  std::error_code unreadable;
  if (!fs::exists(path, unreadable)) path = path.parent_path() / ".." / "labels" / path.filename();
  if (!fs::exists(path, unreadable) || cloud.field("label") != nullptr || cloud.field("instance") != nullptr)
    return;

  const std::string failure = refusalOf([&] {
    const MappedFile file(path);
    if (file.bytes().size() != 4 * cloud.size())
      throw Error(fmt::format("it has {} labels for {}", formatCount(file.bytes().size() / 4),
                              formatCount(cloud.size(), "point")));
    // Each point has 32 bits: its class in the lower half, and its instance in the upper.
    for (const std::size_t half : {0, 1}) {
      TypedColumn column(half == 0 ? "label" : "instance", ScalarType::UInt16, cloud.size());
      Buffer<float> values(cloud.size());
      for (std::size_t i = 0; i < values.size(); ++i) {
        column.setBytes(i, &file.bytes()[4 * i + 2 * half], std::endian::little);
        values[i] = static_cast<float>(column[i]);
      }
      cloud.fields.push_back({column.name, std::move(values)});
      if (options.table != nullptr) options.table->columns.push_back(std::move(column));
    }
    cloud.sources.front().format += "; labels from " + printable(path.filename().string());
  });
  if (!failure.empty())
    cloud.warnings.push_back(path.lexically_normal().string() + " was not read: " + failure);
}

}  // namespace voxelscope
