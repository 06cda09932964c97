#pragma once

#include "core/normals/motion/icp.hpp"
#include "core/normals/motion/neighbour_frame.hpp"
#include "core/normals/pcl/pcl_icp.hpp"
#include "core/normals/report/report.hpp"

namespace voxelscope {

/// Two clouds, the motion between them, and what finding it cost.
struct RegistrationReport {
  Machine machine;
  Input source;
  CloudPtr target;
  NormalsSettings settings = {};
  IcpOptions options = {};
  /// For two frames of a drive that has poses: the motion by those, and where they come from.
  std::optional<Pose> byPoses = {};
  std::string posesSource = {};
  /// The target is the frame beside the source.
  bool ofOneDrive = false;

  std::string backend = {};
  /// Those of the ICP, which runs on the CPU.
  int threads = 0;
  NormalsResultPtr sourceVoxels = {};
  NormalsResultPtr targetVoxels = {};
  Registration found = {};
  Residuals before = {};
  Residuals after = {};
  /// For the voxels and normals of both clouds, from host to host; and for the ICP with its search tree.
  Statistics normalsMs = {};
  Statistics icpMs = {};
  std::optional<PclRegistration> pcl = {};
  Statistics pclMs = {};

  /// With nothing answered. These throw Error if the target cannot be read.
  static RegistrationReport against(const std::string& target, const ImportChoices& import, Machine machine,
                                    Input source, const Task& task = {});
  static RegistrationReport againstNeighbour(NeighbourFrame& neighbour, Machine machine, Input source,
                                             const Task& task = {});

  /// Computes both clouds' normals, and registers them.
  void answer(const NormalsBackend& normalsBackend, int threadCount, const Repetition& repetition,
              const Task& task = {});
  /// Afterwards: PCL's ICP on the same voxels and normals.
  void askPcl(const Repetition& repetition);

  /// Sentences on why the transform may be wrong; and those with the warnings of the clouds and their
  /// normals.
  std::vector<std::string> doubts() const;
  std::vector<std::string> warnings() const;
};

/// "along x", or "about (0.71, 0.71, 0)".
std::string looseText(const LooseMotion& motion);

/// "0.679 m and 0.19°": how far a transform moves the report's source at its origin, and turns it.
std::string motionText(const RegistrationReport& report, const Pose& transform);

/// The findings, a sentence each.
std::vector<std::string> registrationSentences(const RegistrationReport& report);

/// Four rows of four numbers, which --start reads.
std::string matrixText(const Pose& transform);

std::string registrationText(const RegistrationReport& report);
std::string registrationJson(const RegistrationReport& report);

}  // namespace voxelscope
