#pragma once

namespace voxelscope {

/// The name of a file system for SQLite that hides a database's last page if the file ends within it. SQLite
/// would otherwise fill that page up with zeros, and a message that was cut off would pass for a whole one.
const char* wholePagesVfs();

}  // namespace voxelscope
