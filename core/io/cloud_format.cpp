#include "core/io/cloud_format.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/record_table.hpp"
#include "core/io/text/utf8_text.hpp"

#include <algorithm>
#include <array>

namespace voxelscope {
namespace {

using enum CloudFormat;
using Sign = std::pair<std::string_view, CloudFormat>;

// ".pcd.bin" must come before ".bin".
constexpr std::array kEndings{
    Sign{".pcd", Pcd},  Sign{".ply", Ply},   Sign{".pcd.bin", NuScenes}, Sign{".bin", Kitti},
    Sign{".csv", Text}, Sign{".xyzn", Xyzn}, Sign{".las", Las},          Sign{".laz", Las},
    Sign{".e57", E57},  Sign{".xyz", Text},  Sign{".xyzrgb", XyzRgb},    Sign{".pts", Pts},
    Sign{".asc", Text}, Sign{".tsv", Text},  Sign{".txt", Text},         Sign{".npy", Npy}};

constexpr std::array kSignatures{Sign{"ply\n", Ply}, Sign{"ply\r", Ply},    Sign{"# .PCD", Pcd},
                                 Sign{"LASF", Las},  Sign{"ASTM-E57", E57}, Sign{"\x93NUMPY", Npy}};

/// What a download or an export leaves under a cloud's name.
constexpr std::array<std::pair<std::string_view, const char*>, 6> kImpostors{
    {{"PK\3\4",
      "it is a zip archive, a workbook or an .npz; unpack it, or save it as CSV or with numpy.save"},
     {"\xD0\xCF\x11\xE0", "it is an Excel workbook; save it as CSV"},
     {"\x1F\x8B\x08", "it is compressed with gzip; unpack it first"},
     {"version https://git-lfs", "it is only Git LFS's pointer to the data; fetch that with git lfs pull"},
     {"<!DOCTYPE", "it is a web page, as a failed download leaves"},
     {"<html", "it is a web page, as a failed download leaves"}}};

}  // namespace

CloudFormat formatOf(const std::string& path, std::string_view bytes) {
  const std::string name = lowerCase(path);
  if (name.ends_with(".vxs")) throw Error("it is a study, which opens on its own in the window");
  for (const auto& [signature, format] : kSignatures) {
    if (bytes.starts_with(signature)) return format;
  }
  const auto* known =
      std::ranges::find_if(kEndings, [&](const Sign& ending) { return name.ends_with(ending.first); });
  for (const auto& [start, cause] : kImpostors) {
    // A float can start with any four bytes.
    if (bytes.starts_with(start) && (start.size() > 4 || !name.ends_with(".bin"))) throw Error(cause);
  }
  if (known == kEndings.end())
    throw Error("its format is not one that Voxelscope reads: " + joined(cloudExtensions(), ", "));
  return known->second;
}

std::vector<std::string> cloudExtensions() {
  std::vector<std::string> extensions;
  extensions.reserve(kEndings.size());
  for (const Sign& ending : kEndings) extensions.emplace_back(ending.first);
  return extensions;
}

bool isCloudFile(const std::string& path) {
  const bool text = hasExtension(path, ".txt");
  if (!text && !hasExtension(path, ".npy"))
    return std::ranges::any_of(kEndings,
                               [&](const Sign& ending) { return hasExtension(path, ending.first); });
  bool cloud = false;
  refusalOf([&] {
    constexpr std::size_t kLongestCalibration = 16384;
    constexpr std::size_t kWidestSmallMap = 16;
    const MappedFile file(path);
    if (!text) {
      // A small map, as [C, y, x], has the shape of a narrow organized cloud.
      const RecordTable table = npyTable(file.bytes(), {});
      return void(cloud = table.rows == 1 || table.points / table.rows > kWidestSmallMap);
    }
    if (file.bytes().size() > kLongestCalibration) return void(cloud = true);
    const std::string all = "\n" + std::string(Utf8Text(file.bytes()).view());
    cloud = all.find("\nP2:") == std::string::npos && all.find("\nTr") == std::string::npos &&
            !trimmed(all).starts_with('{');
  });
  return cloud;
}

}  // namespace voxelscope
