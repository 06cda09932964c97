#pragma once

#include "core/io/readers.hpp"

// The two halves of openCloud().
namespace voxelscope {

/// A file, a sample, or the import's frame of a recording. Its errors and warnings name the input.
RawCloud readInput(const std::string& input, const ReadOptions& options);

/// Brings the parts into one set of coordinates, and merges them.
CloudPtr joinParts(std::vector<RawCloud> parts, const ReadOptions& options);

struct RecordTable;

/// Columns that are in memory, taken as those of a file would be.
CloudPtr cloudOfTable(const std::string& name, const RecordTable& table, const ReadOptions& options);

/// Runs `work`, and puts the input's name before whatever it fails with.
void namingInput(const std::string& input, const std::function<void()>& work);

}  // namespace voxelscope
