#pragma once

#include "core/io/drive/drive.hpp"
#include "core/report/json_parts.hpp"
#include "core/report/page.hpp"
#include "core/report/sequence.hpp"
#include "core/timing/repeat.hpp"

namespace voxelscope {

/// What a pipeline does with each frame of a drive. It holds no more than the frame in hand and the one
/// before.
class FrameWorker {
public:
  struct Outcome {
    /// From the frame in host memory to its result, and the same without any stage that follows the fit.
    double ms;
    double fitMs;
    FrameValues values;
    std::vector<std::string> warnings;
    /// Nothing if there is no gate.
    std::optional<std::vector<std::string>> gateFailures = {};
  };
  /// What the report says of the frames as a whole.
  struct Facts {
    std::string backend;
    /// CPU threads; 0 for a GPU backend.
    int threads;
    std::string settings;
    Json parameters;
    /// Sentences on what the figures mean.
    std::vector<std::string> notes = {};
  };

  virtual ~FrameWorker() = default;
  virtual void load(std::size_t frame) = 0;
  /// Of the frame that was loaded last. It may be called several times for one.
  virtual Outcome compute() = 0;
  /// Follows the last compute() of a frame, and is in no time.
  virtual FrameValues judge() { return {}; }
  /// Once a frame has been computed.
  virtual Facts facts() const = 0;
};

/// Frames that one backend computed one after another.
struct SequenceReport {
  Machine machine;
  Sequence sequence = {};
  FrameWorker::Facts facts = {};
  /// Each frame's times, one for each time through the sequence.
  std::vector<std::vector<double>> msByFrame = {};
  /// The first call, with its allocations. It is in no other figure.
  double firstCallMs = 0;
  /// Of every call that counts: as a whole, its fit alone, and the reading before it.
  std::vector<double> frameMs = {};
  std::vector<double> fitMs = {};
  std::vector<double> loadMs = {};
  std::vector<std::string> warnings = {};
  bool lostGpu = false;
  /// A sentence for each frame that breaks a limit. Nothing if no gate judged them.
  std::optional<std::vector<std::string>> gateFailures = {};
  /// Keys of the pipeline's own, on all frames together.
  Json more = Json::object();

  bool complete() const;
};

/// Reads and computes each of the drive's chosen frames in turn. Nothing is read while a frame is timed. The
/// first is computed `repetition.warmup` more times beforehand, and `repetition.iterations` counts the times
/// through all of them. A frame that fails gets a refusal; if all do, it throws Error.
SequenceReport runFrames(Machine machine, const Drive& drive, const std::string& backend, FrameWorker& worker,
                         const Repetition& repetition);

std::string sequenceText(const SequenceReport& report);
std::string sequenceJson(const SequenceReport& report);
Page pageOf(const SequenceReport& report);

}  // namespace voxelscope
