#pragma once

#include "core/image/backend.hpp"
#include "core/report/sequence.hpp"
#include "core/run/sides.hpp"

namespace voxelscope {

struct ImageInput {
  std::string name;
  ImagePtr image;
  double loadMs = 0;
  /// For a frame of a recording, which one.
  ImportChoices import = {};
};

class Drive;

/// See openImage(). For a folder or a recording, it is the import's frame.
ImageInput openImageInput(const std::string& name, const ImportChoices& import = {});
ImageInput openImageFrame(const Drive& drive, std::size_t frame);

struct ImageRequest {
  ImageSettings settings = {};
  /// Backends' names. B may be empty.
  std::array<std::string, 2> sides = {};
};

/// What one backend made of one batch.
struct ImageRun : RunRecord {
  ConvertedPtr result = {};
  /// On a GPU: the batch's uploads with nothing else, which is the floor for overlapping them.
  std::optional<Statistics> uploadsMs = {};
  GpuCeilings gpuCeilings = {};

  NamedStatistics furtherFigures() const;
};

using ImageOutcome = Outcome<Side, ImageRun>;

struct ImageReport : Sides<Side, ImageRun> {
  std::string name;
  ImageJob job;
  double loadMs = 0;
  /// Its settings are the job's.
  ImageRequest request = {};
  std::optional<ImageDifference> difference = {};
  ImportChoices import = {};

  /// With nothing answered yet.
  static ImageReport blank(Machine machine, const ImageInput& input, const ImageRequest& request);

  std::string inputName() const;
  std::string label(std::size_t side) const { return sides.at(side).side.name; }
  bool ranOnGpu() const;
  /// Sets the difference, if A and B have both answered.
  void compare();
  /// The image's note and the refusals, as sentences.
  std::vector<std::string> warnings() const;
};

using ImageReportPtr = std::shared_ptr<const ImageReport>;

/// The pixels' bytes. Padding is not counted.
Traffic trafficOf(const ImageJob& job);

/// "gray, 1 frame", and for a GPU how it is fed.
std::string settingsText(const ImageSettings& settings, bool onGpu);
std::string differenceText(const ImageDifference& difference, ImageOp op);
/// "1 frame of 1920 × 1080, RGB to grey: 6.221 MB in, 2.074 MB out".
std::string imageSummary(const ImageReport& report);

/// What is plotted and tabled of each frame of a drive, besides its times.
FrameValues frameValuesOf(const ImageReport& report);

std::string imageText(const ImageReport& report);
std::string imageJson(const ImageReport& report);
/// In the Trace Event format that Perfetto and chrome://tracing open, with a process for each side.
std::string chromeTrace(const ImageReport& report);

}  // namespace voxelscope
