#pragma once

#include "core/cloud/cloud.hpp"

#include <optional>
#include <string>
#include <vector>

namespace voxelscope {

bool isFolder(const std::string& path);

/// The time or the number in a file's name, as in 000012.bin, 1700000000.25.pcd or
/// scan_1700000000_250000000.pcd.
std::optional<double> numberInName(const std::string& path);

/// By name, with runs of digits read as numbers, and times as times.
bool inNaturalOrder(const std::string& a, const std::string& b);

/// The files in a folder that are not hidden, in that order. Throws Error with the cause.
std::vector<std::string> filesIn(const std::string& folder);

/// A file's name without its folder and its extension, of which .pcd.bin is one.
std::string frameStem(const std::string& file);

/// Whether any of them has the stem of a frame that lies beside this one. They must then be paired with the
/// frames by name, since by order one missing file would shift the rest.
bool namedAfterFrames(const std::vector<std::string>& files, const std::string& frameFile);

/// The file or folder in it that has the frame's stem, or where none is named after a frame, the file in the
/// frame's place. Throws Error, naming the folder, if there is neither.
std::string entryForFrame(const std::string& folder, const std::string& frameFile,
                          const std::optional<FramePlace>& place);

// These are in that order too, and throw Error, naming the folder, if there are none.

/// The files that have a cloud's extension. Meshes, depth images and the like count only where there is
/// nothing else.
std::vector<std::string> cloudFilesIn(const std::string& folder);

/// Those of them that have the folder's main format.
std::vector<std::string> listSequence(const std::string& folder);

/// The images of the main format, without any depth images among them.
std::vector<std::string> listPictures(const std::string& folder);

}  // namespace voxelscope
