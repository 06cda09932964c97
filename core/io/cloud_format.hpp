#pragma once

#include <string>
#include <vector>

// What follows from the table of formats in format_table.cpp.
namespace voxelscope {

struct CloudFormat;

/// The longest of the formats' extensions that `path` ends in. It is empty if there is none.
std::string cloudExtensionOf(const std::string& path);

/// Returns null if the path has no format's extension.
const CloudFormat* formatByName(const std::string& path);

/// Returns null if the bytes start as no format's do.
const CloudFormat* formatBySignature(std::string_view bytes);

/// Throws Error with the cause for what a failed download or a wrong export leaves. `raw` says that the file
/// may start with any float.
void refuseImpostor(std::string_view bytes, bool raw = false);

/// Judges by the file's first bytes, or else by its name. Throws Error with the cause if it is no cloud.
const CloudFormat& formatOf(const std::string& path, std::string_view bytes);

/// Judges by the name. Where calibrations or maps have the same extension, it looks into the file too.
bool isCloudFile(const std::string& path);

/// The extensions that select a reader, in lower case: ".pcd", ".ply" and so on.
std::vector<std::string> cloudExtensions();
/// The extensions under which other tools commonly save normals.
std::vector<std::string> resultExtensions();

/// What help texts call the formats, each name once: "PCD", "PLY" and so on.
std::vector<std::string> cloudFormatNames();
/// The names of the formats whose layout the user may have to give.
std::vector<std::string> openLayoutFormatNames();

}  // namespace voxelscope
