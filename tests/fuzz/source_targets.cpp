#include "core/bev/rig.hpp"
#include "core/io/drive/poses.hpp"
#include "core/io/drive/trajectory.hpp"
#include "core/io/import_preview.hpp"
#include "core/io/mesh_cloud.hpp"
#include "core/io/recording/topics.hpp"
#include "core/io/sweep_labels.hpp"
#include "core/io/tensor_archive.hpp"
#include "tests/fuzz/helpers.hpp"
#include "tests/fuzz/targets.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace voxelscope::test {
namespace {

namespace fs = std::filesystem;

/// For the parsers that look at a file's name or its neighbours. Each has a new name, so nothing is cached.
class NamedFile {
public:
  NamedFile(const std::string& name, std::string_view bytes) {
    static std::size_t made = 0;
    const fs::path folder = fs::temp_directory_path() /
                            ("voxelscope-fuzz-" + std::to_string(getpid()) + "-" + std::to_string(++made));
    fs::create_directory(folder);
    std::ofstream(m_path = folder / name, std::ios::binary) << bytes;
  }
  NamedFile(const NamedFile&) = delete;
  NamedFile& operator=(const NamedFile&) = delete;
  ~NamedFile() {
    std::error_code gone;
    fs::remove_all(m_path.parent_path(), gone);
  }

  const fs::path& path() const { return m_path; }

private:
  fs::path m_path;
};

void fuzzRecording(std::string_view bytes) {
  const NamedFile file("a.bag", bytes);
  const RecordingPtr recording = openRecording(file.path());
  for (const Topic* topic : topicsWith(FrameKind::Pictures, *recording))
    refusalOf([&] { readRecordedPicture(*recording, {.topic = topic->name}); });
  for (const Topic* topic : topicsWith(FrameKind::Clouds, *recording)) {
    refusalOf([&] {
      const Drive drive({file.path()}, {.topic = topic->name});
      const std::size_t last = drive.size() - 1;
      use(drive.read(last / 2, {}));
      openRigAt(drive, last, file.path(), {});
      requirePoses(drive).between(0, last);
    });
  }
}

/// The first byte gives the kind and the serialisation.
void fuzzMessage(std::string_view bytes) {
  if (bytes.empty()) return;
  const unsigned knob = static_cast<unsigned char>(bytes[0]);
  const Message message{std::string(bytes.substr(1)), knob % 2 == 1,
                        static_cast<TopicKind>(knob / 2 % 5 + 1)};
  if (message.kind == TopicKind::CameraInfo) {
    decodeCameraInfo(message).modelOf(knob >= 128);
  } else if (message.kind == TopicKind::Cloud || message.kind == TopicKind::LivoxCloud) {
    use(decodeCloud(message, {}));
  } else if (holdsDepth(message)) {
    decodeDepth(message);
  } else {
    decodePicture(message);
  }
}

void fuzzMetadata(std::string_view bytes) {
  const NamedFile file("metadata.yaml", bytes);
  std::ofstream(file.path().parent_path() / "drive.db3") << kSqliteSignature;
  partsOfRecording(file.path());
}

void fuzzLabels(std::string_view bytes) {
  const NamedFile file("0.label", bytes);
  RawCloud cloud = readKittiSweep(std::string(32, '?'));
  addLabelsBeside(file.path().parent_path() / "0.bin", cloud, {});
  use(std::move(cloud));
}

auto meshTarget(MeshFormat format) {
  return [format](std::string_view bytes) {
    use(readMeshAsCloud(format, bytes,
                        {.task = {}, .import = {.surfacePoints = std::size_t{20} * (knobOf(bytes) % 2)}}));
  };
}

}  // namespace

FuzzTargets withSourceTargets(FuzzTargets targets) {
  targets.merge(
      FuzzTargets{{"bag", fuzzRecording},
                  {"mcap", fuzzRecording},
                  {"db3", fuzzRecording},
                  {"message", fuzzMessage},
                  {"metadata", fuzzMetadata},
                  {"label", fuzzLabels},
                  {"obj", meshTarget(MeshFormat::Obj)},
                  {"stl", meshTarget(MeshFormat::Stl)},
                  {"off", meshTarget(MeshFormat::Off)},
                  {"ptx", [](std::string_view bytes) { use(readPtx(bytes)); }},
                  {"pwn", [](std::string_view bytes) { use(readPwn(bytes)); }},
                  {"vtk", [](std::string_view bytes) { use(readLegacyVtk(bytes)); }},
                  {"vtp", [](std::string_view bytes) { use(readXmlVtk(bytes)); }},
                  {"npz", [](std::string_view bytes) { use(readNpz(bytes)); }},
                  {"safetensors",
                   [](std::string_view bytes) {
                     for (const auto& entry : parseSafetensors(bytes)) entry.second();
                   }},
                  {"depth",
                   [](std::string_view bytes) {
                     use(readDepthFile("a.png", bytes, {.task = {}, .import = {.intrinsics = "2,2,2,1"}}));
                   }},
                  {"camera", [](std::string_view bytes) { parseCameraFile(bytes, knobOf(bytes) % 2 == 1); }},
                  {"poses", [](std::string_view bytes) { parseTrajectory(bytes).at(1.5); }}});
  return targets;
}

}  // namespace voxelscope::test
