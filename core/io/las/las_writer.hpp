#pragma once

#include "core/base/task.hpp"
#include "core/io/point_table.hpp"

namespace voxelscope {

/// Writes the table's points, with `added` as extra bytes. Points from LAS keep their records. Others become
/// LAS 1.4 at the finest scale that holds them, and a column goes to the standard field of its name if it
/// fits. `rename` gives the name that each of the file's own extra fields takes.
void writeLas(PointTable table, const std::vector<TypedColumn>& added,
              const std::function<std::string(const std::string&)>& rename,
              const std::function<void(std::string_view)>& write);

}  // namespace voxelscope
