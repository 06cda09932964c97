#pragma once

#include "core/bench/machine.hpp"
#include "core/bench/normals_timing.hpp"
#include "core/cloud/survey.hpp"
#include "core/compare/comparison.hpp"
#include "core/io/readers.hpp"

namespace voxelscope {

/// A cloud as opened, with what was learnt on the way.
struct Input {
  CloudPtr cloud;
  CloudSurvey survey;
  double loadMs = 0;
};

Input openInput(const std::vector<std::string>& names, const ReadOptions& options = {});

/// A backend that gave no result, and so has no time either.
struct Refusal {
  std::string backend;
  std::string reason;

  std::string sentence() const { return backend + " did not run: " + reason + "."; }
};

/// The one record that the window, the table and the JSON all show.
struct NormalsReport {
  Machine machine;
  Input input;
  NormalsSettings settings;
  /// Side A, then side B, then any others.
  std::vector<NormalsRun> runs = {};
  std::vector<Refusal> refusals = {};
  /// Of the first two runs.
  std::shared_ptr<const Comparison> comparison = {};

  /// Null if there is none.
  const NormalsRun* runOf(const std::string& backend) const;
  const Refusal* refusalOf(const std::string& backend) const;

  /// The input's, the first result's and the refusals, as sentences.
  std::vector<std::string> warnings() const;
};

}  // namespace voxelscope
