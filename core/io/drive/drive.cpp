#include "core/io/drive/drive.hpp"

#include "core/base/text.hpp"
#include "core/io/folder.hpp"
#include "core/io/read_input.hpp"
#include "core/io/recording/topics.hpp"
#include "core/io/recording/transforms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

Drive::Part openPart(const std::string& input, const ImportChoices& import, FrameKind kind,
                     const Task& task) {
  Drive::Part part{input};
  if (isRecording(input)) {
    namingInput(input, [&] {
      part.recording = openRecording(input, task);
      part.topic = &chooseTopic(kind, *part.recording, import.topic);
    });
    part.transforms = std::make_shared<const TransformTree>(part.recording);
  } else if (isFolder(input)) {
    namingInput(input, [&] { part.kitti = findKittiDrive(input); });
    part.files = kind == FrameKind::Pictures ? listPictures(part.kitti ? part.kitti->images : input)
                                             : listSequence(part.kitti ? part.kitti->sweeps : input);
    std::error_code missing;
    if (!import.poses.empty() && part.files.size() > 1)
      std::erase_if(part.files,
                    [&](const std::string& file) { return fs::equivalent(file, import.poses, missing); });
  } else {
    part.files = {input};
  }
  return part;
}

}  // namespace

bool hasFrames(const std::string& path) {
  return isFolder(path) || isRecording(path);
}

Drive::Drive(std::vector<std::string> inputs, ImportChoices import, FrameKind kind, const Task& task)
    : m_inputs(std::move(inputs)), m_import(std::move(import)) {
  m_import.frame.reset();
  m_import.accumulate = false;
  for (const std::string& input : m_inputs) {
    Part& part = m_parts.emplace_back(openPart(input, m_import, kind, task));
    part.firstFrame = m_size;
    m_size += part.topic != nullptr ? part.topic->messages : part.files.size();
  }
  // The files of a split recording may be named one by one, and only the first has the static transforms.
  const auto isOneFile = [](const Part& part) {
    return part.recording && part.recording->paths() == std::vector{part.input};
  };
  if (m_parts.size() < 2 || !std::ranges::all_of(m_parts, isOneFile)) return;
  const auto shared =
      std::make_shared<const TransformTree>(std::make_shared<const Recording>(BagParts{m_inputs}, task));
  for (Part& part : m_parts) part.transforms = shared;
}

std::vector<std::size_t> Drive::chosenFrames() const {
  const auto [first, last, step] = m_import.frames;
  partOf(first);
  std::vector<std::size_t> frames((std::min(last, m_size - 1) - std::min(first, last)) / step + 1);
  for (std::size_t i = 0; i < frames.size(); ++i) frames[i] = first + i * step;
  return frames;
}

std::size_t Drive::firstWithPoints(const Task& task) const {
  constexpr std::size_t kMostTried = 100;
  std::vector<std::size_t> frames = chosenFrames();
  frames.resize(std::min(frames.size(), kMostTried));
  const auto found = std::ranges::find_if(frames, [&](std::size_t frame) {
    bool empty = false;
    // One that cannot be read is not passed over, since that must be heard of.
    return !refusalOf([&] { empty = cloud(frame, {.task = task})->finitePoints == 0; }).empty() || !empty;
  });
  return found != frames.end() ? *found : frames[0];
}

std::vector<std::string> Drive::files() const {
  std::vector<std::string> all{m_import.poses, m_import.intrinsics};
  const auto addBeside = [&](const std::string& file, std::initializer_list<const char*> names) {
    for (const char* name : names) all.push_back(fs::path(file).replace_filename(name));
  };
  if (!m_import.poses.empty()) addBeside(m_import.poses, {"calib.txt"});
  for (const Part& part : m_parts) {
    std::ranges::copy(part.recording ? part.recording->paths() : part.files, std::back_inserter(all));
    if (!part.files.empty() || part.recording)
      addBeside(std::string(all.back()), {"metadata.yaml", "calib.txt", "../calib.txt"});
    if (!part.kitti) continue;
    all.insert(all.end(), {part.kitti->poses, part.kitti->times, part.kitti->calibration});
    addBeside(part.kitti->calibration, {"calib_velo_to_cam.txt", "calib_imu_to_velo.txt"});
  }
  std::error_code missing;
  std::erase_if(all, [&](const std::string& file) { return !fs::exists(file, missing); });
  return all;
}

const Drive::Part& Drive::partOf(std::size_t frame) const {
  if (frame >= m_size)
    throw Error(fmt::format("{}: it has no frame {}, only {}",
                            m_inputs.size() == 1 ? m_inputs[0] : nameOfFiles(m_inputs), frame,
                            m_size == 1 ? "frame 0" : fmt::format("0 to {}", m_size - 1)));
  return *std::prev(std::ranges::upper_bound(m_parts, frame, {}, &Part::firstFrame));
}

const std::string& Drive::pathOf(std::size_t frame) const {
  const Part& part = partOf(frame);
  return part.recording ? part.input : part.files[frame - part.firstFrame];
}

ImportChoices Drive::importOf(std::size_t frame) const {
  ImportChoices import = m_import;
  import.frames = {};
  if (const Part& part = partOf(frame); part.recording) {
    import.topic = part.topic->name;
    import.frame = frame - part.firstFrame;
  }
  return import;
}

std::string Drive::nameOf(std::size_t frame) const {
  return CloudSource{.name = pathOf(frame), .format = {}, .import = importOf(frame)}.frameName();
}

RawCloud Drive::read(std::size_t frame, ReadOptions options) const {
  options.import = importOf(frame);
  RawCloud cloud = readInput(pathOf(frame), options);
  cloud.sources.front().place = {m_inputs, frame, m_size};
  return cloud;
}

CloudPtr Drive::cloud(std::size_t frame, ReadOptions options) const {
  options.import = m_import;
  std::vector<RawCloud> parts;
  parts.push_back(read(frame, options));
  return joinParts(std::move(parts), options);
}

DrivePtr driveToPlay(const std::vector<std::string>& names, const ImportChoices& import, FrameKind kind,
                     const Task& task) {
  if (names.size() != 1 || import.accumulate || !hasFrames(names[0])) return nullptr;
  return std::make_shared<const Drive>(names, import, kind, task);
}

DrivePtr driveOf(const Cloud& cloud, const Task& task) {
  const CloudSource& source = cloud.sources.at(0);
  if (!source.place || source.place->frames < 2)
    throw Error("the input is no frame of a folder or a recording that has several");
  return std::make_shared<const Drive>(source.place->inputs, source.import, FrameKind::Clouds, task);
}

std::vector<std::string> filesBehind(const std::vector<std::string>& inputs, const ImportChoices& import,
                                     FrameKind kind) {
  std::vector<std::string> files = inputs;
  files.insert(files.end(), {import.poses, import.intrinsics});
  for (const std::string& input : inputs) {
    try {
      if (hasFrames(input))
        std::ranges::copy(Drive({input}, import, kind).files(), std::back_inserter(files));
    } catch (const Error&) {
      continue;  // Opening it fails in the same way, before anything is written.
    }
  }
  return files;
}

FrameRange parseFrameRange(std::string_view text) {
  const std::vector<std::string_view> words = split(text, ':');
  FrameRange range;
  const std::array parts{&range.first, &range.last, &range.step};
  bool valid = words.size() == 2 || words.size() == 3;
  for (std::size_t i = 0; valid && i < words.size(); ++i) {
    const auto number = parseCount(trimmed(words[i]));
    valid = number || trimmed(words[i]).empty();
    *parts.at(i) = number.value_or(*parts.at(i));
  }
  if (!valid || range.step == 0 || range.last < range.first)
    throw UsageError("frames are FIRST:LAST or FIRST:LAST:STEP, as in 0:99 or ::10, and not " +
                     inQuotes(text));
  return range;
}

std::string frameRangeText(const FrameRange& range) {
  return fmt::format("{}:{}{}", range.first, range.last == SIZE_MAX ? "" : std::to_string(range.last),
                     range.step == 1 ? "" : ":" + std::to_string(range.step));
}

}  // namespace voxelscope
