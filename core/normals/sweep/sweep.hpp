#pragma once

#include "core/normals/report/report.hpp"
#include "core/normals/sweep/error_measure.hpp"

namespace voxelscope {

struct SweepTile {
  NormalsSettings settings;
  bool done = false;
  /// Why the backend gave no result; empty if it gave one.
  std::string refusal = {};
  std::size_t voxels = 0;
  std::size_t validNormals = 0;
  /// From host input to host result, on the whole cloud.
  Statistics totalMs = summarise({});
  Score score = {};

  /// Its settings, with the side that `present` faces.
  NormalsSettings loadedOver(const NormalsSettings& present) const {
    NormalsSettings loaded = settings;
    loaded.orientation = present.orientation;
    return loaded;
  }
  bool isLoadedIn(const NormalsSettings& present) const { return loadedOver(present) == present; }
  bool hasResult() const { return done && refusal.empty(); }
  double validShare() const {
    return voxels > 0 ? static_cast<double>(validNormals) / static_cast<double>(voxels) : 0;
  }
};

/// One backend over a grid of settings.
struct Sweep {
  static constexpr std::size_t kMostValues = 32;

  Machine machine;
  std::string backend;
  Measure measure = Measure::Truth;
  std::vector<double> voxels;
  /// One for each column: the radius, or k for the k nearest, and 0 for a method that has neither.
  std::vector<double> reaches;
  /// A row of reaches for each voxel size.
  std::vector<SweepTile> tiles;
  /// The names of what it ran on.
  std::vector<std::string> inputs = {};
  ImportChoices import = {};
  /// The symbol of their unit of length.
  std::string unit = "m";

  /// For Measure::File.
  std::string measureFile = {};
  PointFilter filter = {};
  /// Of the measure.
  std::vector<std::string> warnings = {};
  /// Where the input stands in its drive, of whose frames the import's range is used.
  std::optional<FramePlace> place = {};
  /// See MotionMeasure::basis().
  std::string basis = {};

  /// Lays out the tiles of one method, with the values in order. Throws UsageError for a value that is out of
  /// range.
  void plan(const NormalsSettings& base);
  /// Adds the columns of another method, on the right.
  void addMethod(const NormalsSettings& base, std::vector<double> values);
  /// From the left.
  std::vector<Method> methods() const;
  /// What sets a column apart, as in "0.15 m", or beside other methods, "knn 30".
  std::string columnLabel(std::size_t column) const;
  /// Sentences that state the measure.
  std::string definition() const;
  /// Its times are then of whole processes.
  bool isOfProgram() const { return backend.starts_with(Side::kProgramMark); }
  std::string timeKey() const { return isOfProgram() ? "process_ms" : "total_ms"; }
  /// An error is an angle, or for registration a length.
  bool measuresAngles() const { return measure != Measure::Registration; }
  std::string errorKey() const { return measuresAngles() ? "error_deg" : "error"; }
  std::string rmsKey() const { return measuresAngles() ? "rmse_deg" : "rmse"; }
  std::string errorText(double error) const;
  std::string measureName() const {
    return measure == Measure::File ? measureFile : std::string(measureKey(measure));
  }
};

/// The method auto ignores the one that it is given.
const NormalsParameter& reachParameter(Method method);

/// Round values around those of `centre`.
std::vector<double> voxelsAround(const NormalsSettings& centre);
std::vector<double> reachesAround(const NormalsSettings& centre);

/// Lays out every method's tiles. Where the sweep has no voxel sizes, or `reachesOf` gives none, they
/// surround `base`.
void planAround(Sweep& sweep, NormalsSettings base, const std::vector<Method>& methods,
                const std::function<std::vector<double>(const NormalsParameter&)>& reachesOf);

/// Fills in the tiles that are not done, calling `onTile` after each.
void runSweep(
    Sweep& sweep, const Input& input, const NormalsBackend& backend, int threads,
    const Repetition& repetition, const Task& task, const std::function<void()>& onTile = [] {});

/// An error over a few easy points says nothing, so a tile competes only if it covers this share of what the
/// best covered does.
inline constexpr double kLeastCoverage = 0.95;
std::vector<std::size_t> contenders(const Sweep& sweep);

/// The contenders that no other beats on both error and time, from the fastest to the most accurate.
std::vector<std::size_t> paretoFront(const Sweep& sweep);

/// The input's warnings, and why any settings were declined.
std::vector<std::string> sweepWarnings(const Input& input, const Sweep& sweep);

inline constexpr std::string_view kNothingToJudge =
    "Nothing could be judged: no setting gave normals, or the cloud has too few points for the measure.";

struct Suggestion {
  std::size_t tile;
  std::string reason;
};

/// The fastest on the front whose error is within 5% of the lowest.
std::optional<Suggestion> suggest(const Sweep& sweep);

}  // namespace voxelscope
