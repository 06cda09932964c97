#pragma once

#include "core/sparse/job.hpp"

namespace voxelscope {

inline constexpr std::string_view kPresetPrefix = "preset:";

/// A JSON file, JSON text, or "preset:KEY". Throws Error naming the file, the layer and the cause.
SparseNet openNet(const std::string& name, std::vector<std::string>& warnings);

/// The one with these layers, whatever checkpoint fills them. Null if there is none.
const NetPreset* presetOf(const SparseNet& net);
/// What openNet() gives this net for, without a file, and but for its layout and checkpoint.
std::string netArgument(SparseNet net);

/// Whether this is a JSON file with a list of layers.
bool isNetFile(const std::string& path);

/// For use before long work. Throws UsageError unless `path` ends in .json, or if a file of weights beside it
/// would replace one of `others`, or one that the net reads for another purpose. Throws Error if it cannot be
/// written.
void checkNetPath(const SparseNet& net, const std::string& path, std::vector<std::string> others = {});

/// Writes the job's weights, seeded ones too, as NAME-LAYER-weights.npy beside the net.
void saveNet(SparseNet net, const SparseJob& job, const std::string& path);

}  // namespace voxelscope
