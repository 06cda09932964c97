#include "core/io/cloud_format.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/format_table.hpp"
#include "core/io/mapped_file.hpp"

#include <algorithm>
#include <array>

namespace voxelscope {
namespace {

/// What a download or an export leaves under a cloud's name.
constexpr std::array<std::pair<std::string_view, const char*>, 6> kImpostors{
    {{"PK\3\4",
      "it is a zip archive or a workbook; unpack it, or save it as CSV. NumPy's archives need the ending "
      ".npz"},
     {"\xD0\xCF\x11\xE0", "it is an Excel workbook; save it as CSV"},
     {"\x1F\x8B\x08", "it is compressed with gzip; unpack it first"},
     {"version https://git-lfs", "it is only Git LFS's pointer to the data; fetch that with git lfs pull"},
     {"<!DOCTYPE", "it is a web page, as a failed download leaves"},
     {"<html", "it is a web page, as a failed download leaves"}}};

void addOnce(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

}  // namespace

std::string cloudExtensionOf(const std::string& path) {
  const std::string name = lowerCase(path);
  std::string longest;
  static const std::vector<std::string> kExtensions = cloudExtensions();
  for (const std::string& extension : kExtensions) {
    if (name.ends_with(extension) && extension.size() > longest.size()) longest = extension;
  }
  return longest;
}

const CloudFormat* formatByName(const std::string& path) {
  const std::string extension = cloudExtensionOf(path);
  for (const CloudFormat& format : cloudFormats()) {
    if (std::ranges::count(format.extensions, extension) > 0) return &format;
  }
  return nullptr;
}

const CloudFormat* formatBySignature(std::string_view bytes) {
  for (const CloudFormat& format : cloudFormats()) {
    for (const std::string& signature : format.signatures) {
      if (bytes.starts_with(signature)) return &format;
    }
  }
  return nullptr;
}

void refuseImpostor(std::string_view bytes, bool raw) {
  for (const auto& [start, cause] : kImpostors) {
    if (bytes.starts_with(start) && (start.size() > 4 || !raw)) throw Error(cause);
  }
}

const CloudFormat& formatOf(const std::string& path, std::string_view bytes) {
  if (hasExtension(path, ".vxs")) throw Error("it is a study, which opens on its own in the window");
  if (hasExtension(path, ".label"))
    throw Error("it holds a sweep's labels; open the sweep alone, which finds them");
  if (const CloudFormat* format = formatBySignature(bytes)) return *format;
  const CloudFormat* named = formatByName(path);
  const ImportPreview::Kind layout = named != nullptr ? named->layout : ImportPreview::Kind::Described;
  if (layout != ImportPreview::Kind::Archive || !bytes.starts_with("PK"))
    refuseImpostor(bytes, layout == ImportPreview::Kind::Raw);
  if (named == nullptr)
    throw Error("its format is not one that Voxelscope reads: " + joined(cloudExtensions(), ", "));
  return *named;
}

bool isCloudFile(const std::string& path) {
  const CloudFormat* format = formatByName(path);
  if (format == nullptr) return false;
  if (format->holdsCloud == nullptr) return true;
  try {
    return format->holdsCloud(MappedFile(path).bytes());
  } catch (const Error&) {
    return false;  // It is then opened as a map or a calibration, whose reader gives the reason.
  }
}

std::vector<std::string> cloudExtensions() {
  std::vector<std::string> extensions;
  for (const CloudFormat& format : cloudFormats())
    std::ranges::copy(format.extensions, std::back_inserter(extensions));
  return extensions;
}

std::vector<std::string> resultExtensions() {
  std::vector<std::string> extensions;
  for (const CloudFormat& format : cloudFormats()) {
    if (format.usualForNormals) std::ranges::copy(format.extensions, std::back_inserter(extensions));
  }
  return extensions;
}

std::vector<std::string> cloudFormatNames() {
  std::vector<std::string> names;
  for (const CloudFormat& format : cloudFormats()) addOnce(names, format.name);
  return names;
}

std::vector<std::string> openLayoutFormatNames() {
  std::vector<std::string> names;
  for (const CloudFormat& format : cloudFormats()) {
    if (ImportPreview::hasColumns(format.layout)) addOnce(names, format.name);
  }
  return names;
}

}  // namespace voxelscope
