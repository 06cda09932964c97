#include "app/gui/shell/workspace_list.hpp"

#include "app/gui/bev/bev_workspace.hpp"
#include "app/gui/image/image_workspace.hpp"
#include "app/gui/lab/lab_workspace.hpp"
#include "app/gui/normals/normals_workspace.hpp"
#include "app/gui/shell/file_dialogs.hpp"
#include "app/gui/sparse/sparse_workspace.hpp"
#include "core/base/text.hpp"
#include "core/bev/opening.hpp"
#include "core/image/test_images.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/drive/drive.hpp"
#include "core/io/image.hpp"
#include "core/io/import_preview.hpp"
#include "core/io/npy.hpp"
#include "core/io/recording/bag_folder.hpp"
#include "core/sparse/net_file.hpp"
#include "widgets/theme/theme.hpp"

namespace voxelscope {
namespace {

template <class Kind>
Workspace* make(const Machine& machine, RedrawWatch& redraws) {
  return new Kind(machine, redraws);
}

constexpr std::array kKinds{
    WorkspaceKind{kNormalsWorkspace, "Normals", "Voxel centroids and their normals", "sample:room",
                  make<NormalsWorkspace>},
    WorkspaceKind{kBevWorkspace, "BEV", "Cameras and LiDAR as bird's-eye feature maps", "sample:street",
                  make<BevWorkspace>},
    WorkspaceKind{kSparseWorkspace, "Sparse conv",
                  "A sparse convolutional net on a scan's voxels, layer by layer", "sample:street",
                  make<SparseWorkspace>},
    WorkspaceKind{kImageWorkspace, "Image", "Image conversions and filters: threads, transfers and streams",
                  "sample:chart?size=1080p", make<ImageWorkspace>},
    WorkspaceKind{kLabWorkspace, "Lab", "Write a CUDA kernel and see what it does, with or without a GPU",
                  kLabSample, make<LabWorkspace>}};

/// Indices and features are two matrices. One alone may be a cloud, and a BEV map has three axes.
bool areSparseFiles(const std::vector<std::string>& names) {
  const auto isMatrix = [](const std::string& name) {
    return hasExtension(name, ".npy") && peekNpyShape(name).size() == 2;
  };
  return std::ranges::any_of(names, isNetFile) || std::ranges::count_if(names, isMatrix) == 2;
}

bool offers(const std::string& name, FrameKind kind) {
  if (!hasFrames(name)) return kind == FrameKind::Pictures || isCloudFile(name);
  if (isRecording(name)) return !previewImport(name, {}, kind).parts.empty();
  return refusalOf([&] { const Drive drive({name}, {}, kind); }).empty();
}

}  // namespace

std::span<const WorkspaceKind> workspaceKinds() {
  return kKinds;
}

std::size_t workspaceIndex(std::string_view key) {
  std::vector<std::string> keys;
  for (const WorkspaceKind& kind : kKinds) {
    if (kind.key == key) return keys.size();
    keys.emplace_back(kind.key);
  }
  throw UsageError("this version has no workspace " + inQuotes(key) + "; choose from " + joined(keys, ", "));
}

std::optional<std::size_t> workspaceFor(const std::vector<std::string>& names) {
  if (names.size() == 1 && isStudyName(names[0])) {
    const auto* kind = std::ranges::find(kKinds, workspaceOfStudy(names[0]), &WorkspaceKind::key);
    return kind != kKinds.end() ? std::optional<std::size_t>(kind - kKinds.begin()) : std::nullopt;
  }

  if (std::ranges::any_of(names, isLabInput)) return workspaceIndex(kLabWorkspace);
  if (!names.empty() && std::ranges::all_of(names, isImageName) && std::ranges::none_of(names, isCloudFile))
    return workspaceIndex(kImageWorkspace);
  if (areSparseFiles(names)) return workspaceIndex(kSparseWorkspace);
  if (std::ranges::any_of(names, isBevFile)) return workspaceIndex(kBevWorkspace);
  return std::nullopt;
}

std::size_t workspaceFor(const std::vector<std::string>& names, std::size_t preferred) {
  if (std::ranges::any_of(names, isLabInput)) return workspaceIndex(kLabWorkspace);
  // A depth image, a folder or a recording may suit either kind of workspace.
  if (names.size() == 1 && (hasFrames(names[0]) || isImageName(names[0])) &&
      offers(names[0], FrameKind::Pictures) &&
      (kKinds.at(preferred).key == kImageWorkspace || !offers(names[0], FrameKind::Clouds)))
    return workspaceIndex(kImageWorkspace);
  const std::string_view key = kKinds.at(preferred).key;
  const bool takesClouds = (key != kImageWorkspace && key != kLabWorkspace) || names.empty();
  return workspaceFor(names).value_or(takesClouds ? preferred : workspaceIndex(kNormalsWorkspace));
}

QString openFilter() {
  std::vector<std::string> extensions{std::string(kStudyExtension), ".cu"};
  std::ranges::copy(cloudExtensions(), std::back_inserter(extensions));
  extensions.insert(extensions.end(), kBevExtensions.begin(), kBevExtensions.end());
  std::ranges::copy(imageExtensions(), std::back_inserter(extensions));
  return fileFilter("Point clouds, recordings, images, rigs, nets, tensors, kernels and studies", extensions);
}

}  // namespace voxelscope
