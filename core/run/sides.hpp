#pragma once

#include "core/timing/machine.hpp"
#include "core/timing/timings.hpp"

#include <cmath>

namespace voxelscope {

/// Where one side of a comparison gets its result.
struct Side {
  /// PointNormals is a file with a row for each point of the input. Previous is the frame before it.
  enum class Kind { Backend, Truth, Stored, File, Mesh, PointNormals, Previous };

  /// A File whose name starts so is the result of the command that follows.
  static constexpr std::string_view kProgramMark = "run:";

  Kind kind = Kind::Backend;
  /// A backend's name, "truth", "stored", or a file's path. Empty for a side B that was left out.
  std::string name;

  /// A name with a dot or a slash in it is a file's, and any other a backend's.
  static Side named(const std::string& name) {
    return {name.find_first_of("./") == std::string::npos ? Kind::Backend : Kind::File, name};
  }

  bool isBackend() const { return kind == Kind::Backend && !name.empty(); }
  bool isFile() const { return kind == Kind::File || kind == Kind::Mesh || kind == Kind::PointNormals; }
  bool isProgram() const { return kind == Kind::File && name.starts_with(kProgramMark); }
  /// Its name, without a file's folder or a command's placeholders.
  std::string shortName() const {
    std::string shown = isProgram() ? name.substr(0, name.find('{')) : name;
    if (isProgram()) shown.erase(std::max(shown.find_last_not_of(" '\"=") + 1, kProgramMark.size()));
    const std::size_t slash = shown.rfind('/');
    return (isProgram() && slash != std::string::npos ? std::string(kProgramMark) : "") +
           shown.substr(slash + 1);
  }

  friend bool operator==(const Side&, const Side&) = default;
};

/// What is recorded of a side's run in every pipeline. Each adds its result.
struct RunRecord {
  std::string backend;
  /// CPU threads; 0 for a GPU backend, and for a side that is no backend.
  int threads = 0;
  /// Preparing the runner and its first answer, with all their allocations. It is in no ratio.
  double firstCallMs = 0;
  /// See Runner::memoryBytes.
  std::size_t memoryBytes = 0;
  std::optional<Timings> timings = {};

  /// What was timed besides. A pipeline's own record may hide this.
  static NamedStatistics furtherFigures() { return {}; }
};

/// A side, and its answer or why it has none. With neither, it has not run yet.
template <class SideType, class Run>
struct Outcome {
  SideType side;
  std::optional<Run> run = {};
  std::string refusal = {};

  bool waiting() const { return !side.name.empty() && !run && refusal.empty(); }

  std::string refusalSentence() const {
    // An error in a file starts with the file's name.
    if (side.isProgram()) return side.shortName() + " gave no result: " + refusal;
    if (side.isFile()) return refusal + ".";
    return side.name + (run ? " was not timed: " : " did not run: ") + refusal + ".";
  }
};

/// The part that every pipeline's report shares. A report is the one record that the window, the tables, the
/// JSON and a study all show.
template <class SideType, class Run>
struct Sides {
  /// What it was measured on.
  Machine machine;
  /// Side A, then any side B, then any that are only timed.
  std::vector<Outcome<SideType, Run>> sides = {};
  /// Why the input could not be made ready, so that no side ran.
  std::string inputRefusal = {};
  /// A sentence, if the GPU was lost while this was being answered.
  std::string gpuFault = {};
  /// A sentence for each limit that is broken. Nothing if no gate judged it.
  std::optional<std::vector<std::string>> gateFailures = {};

  Outcome<SideType, Run>& add(SideType side) {
    sides.emplace_back().side = std::move(side);
    return sides.back();
  }

  bool has(std::size_t side) const { return side < sides.size() && !sides[side].side.name.empty(); }

  /// Null if that side has no answer.
  const Run* run(std::size_t side) const {
    if (side >= sides.size()) return nullptr;
    const std::optional<Run>& answer = sides[side].run;
    return answer ? &*answer : nullptr;
  }

  /// Null if that side has not been timed.
  const Timings* timings(std::size_t side) const {
    const Run* answer = run(side);
    return answer != nullptr && answer->timings ? &*answer->timings : nullptr;
  }

  /// A side's median total; NaN if it has none.
  double totalMs(std::size_t side) const {
    return timings(side) != nullptr ? timings(side)->total.median : NAN;
  }

  bool waitsFor(std::size_t side) const { return side < sides.size() && sides[side].waiting(); }

  /// What was asked of sides A and B and could not be done, as sentences.
  std::vector<std::string> refusals() const {
    std::vector<std::string> all;
    if (!gpuFault.empty()) all.push_back(gpuFault);
    for (std::size_t side = 0; side < 2; ++side) {
      if (has(side) && !sides[side].refusal.empty()) all.push_back(sides[side].refusalSentence());
    }
    return all;
  }

  std::vector<NamedTimings> timedRuns() const {
    std::vector<NamedTimings> timed;
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (timings(side) != nullptr) timed.push_back({run(side)->backend, *timings(side)});
    }
    return timed;
  }
};

/// Of a side over side B, named by their labels. Empty unless both have been timed.
template <class Report>
std::vector<Speedup> speedups(const Report& report, std::size_t side = 0) {
  if (report.timings(side) == nullptr || report.timings(1) == nullptr) return {};
  return speedupsBetween({report.label(side), *report.timings(side)}, {report.label(1), *report.timings(1)});
}

}  // namespace voxelscope
