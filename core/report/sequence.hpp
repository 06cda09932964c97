#pragma once

#include "core/cloud/import_choices.hpp"
#include "core/report/table.hpp"
#include "core/timing/statistics.hpp"

#include <array>
#include <cmath>

namespace voxelscope {

class Drive;

/// Something that is measured of each frame.
struct FrameFigure {
  enum class Unit { Count, Share, Milliseconds, Degrees, Number };

  /// Its place in JSON, as in "voxels" or "sites/2".
  std::string key;
  std::string label;
  Unit unit = Unit::Count;
  bool lowestIsWorst = false;
  /// It always equals the figure before it, so the table of frames leaves it out.
  bool repeats = false;

  std::string text(double value) const;
};

using FrameValues = std::vector<std::pair<FrameFigure, double>>;

/// One figure along a drive.
struct FrameSeries {
  FrameFigure figure;
  /// NaN for a frame that has not been measured.
  std::vector<double> values;

  Statistics statistics() const;
  /// The place of the worst value. Nothing if there is none.
  std::optional<std::size_t> worst() const;
};

/// A drive's frames, and what has been measured of each with one set of settings.
struct Sequence {
  struct Frame {
    /// See Drive::nameOf().
    std::string name;
    /// Median totals of A and B; NaN until measured.
    std::array<double, 2> totalMs{NAN, NAN};
    /// Why it has no result.
    std::string refusal = {};
  };

  /// Of the drive's chosen frames, with nothing measured.
  static Sequence of(const Drive& drive);

  /// What opens the drive again.
  std::vector<std::string> inputs;
  ImportChoices import = {};
  std::vector<Frame> frames = {};
  std::size_t current = 0;
  std::vector<FrameSeries> series = {};

  /// The drive's own number for one of these frames.
  std::size_t numberOf(std::size_t frame) const { return import.frames.first + frame * import.frames.step; }
  void note(std::size_t frame, const FrameValues& values);
  void forgetMeasurements();
  /// A side's totals, as a series like the others.
  FrameSeries times(std::size_t side) const;
  /// Those of A's and B's times that have any value, and then the other series.
  std::vector<FrameSeries> allSeries() const;
};

/// For a spreadsheet: a row for each frame, and each figure's median, P95 and worst.
std::vector<TitledTable> sequenceTables(const Sequence& sequence);

/// The second of those, for people to read.
Table sequenceSummary(const Sequence& sequence, bool withRepeats = true);

}  // namespace voxelscope
