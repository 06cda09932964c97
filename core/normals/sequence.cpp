#include "core/normals/sequence.hpp"

#include "core/io/drive/poses.hpp"
#include "core/normals/estimator.hpp"
#include "core/normals/motion/stability.hpp"
#include "core/normals/parameters.hpp"
#include "core/normals/report/frame_values.hpp"

namespace voxelscope {
namespace {

class NormalsWorker final : public FrameWorker {
public:
  NormalsWorker(const Drive& drive, const NormalsBackend& backend, const NormalsSequenceRequest& request)
      : m_drive(drive), m_request(request), m_estimator(backend, request.threads) {
    // Poses that nobody asked for must not stand in the way of timing the frames.
    m_poseFailure = refusalOf([&] { m_poses = findPoses(drive); });
    if (!m_poseFailure.empty() && !drive.import().poses.empty()) throw Error(m_poseFailure);
    const std::vector<std::size_t> frames = drive.chosenFrames();
    std::string firstFailure;
    for (std::size_t i = 0; i < frames.size() && (!m_cloud || m_cloud->finitePoints == 0); ++i) {
      const std::string failure = refusalOf([&] { load(frames[i]); });
      if (firstFailure.empty()) firstFailure = failure;
    }
    if (!m_cloud) throw Error(firstFailure);
    const Input first = inputOf(m_cloud, 0);
    m_settings = request.settingsFor(first);
    m_unit = first.unit();
  }

  void load(std::size_t frame) override {
    m_cloud.reset();
    m_frame = frame;
    const CloudPtr whole = m_drive.cloud(frame, {.memory = m_request.memory, .task = {}});
    m_cloud = m_request.filter.empty() ? whole : filterCloud(*whole, m_request.filter);
  }

  Outcome compute() override {
    m_result.reset();
    const Stopwatch watch;
    m_result = m_estimator.compute(m_cloud, m_settings);
    const double ms = watch.ms();
    m_oriented = m_oriented || m_estimator.orientMs() > 0;
    Outcome outcome{ms, ms - m_estimator.orientMs(), frameValuesOf(*m_cloud, *m_result), m_cloud->warnings};
    std::ranges::copy(resultWarnings(*m_result), std::back_inserter(outcome.warnings));
    return outcome;
  }

  FrameValues judge() override {
    if (!m_poses) return {};
    std::optional<Pose> pose;
    const std::string failure = refusalOf([&] { pose = m_poses->at(m_frame); });
    if (m_poseFailure.empty()) m_poseFailure = failure;
    const bool follows = pose && m_before && m_before->frame < m_frame;
    const double degrees =
        follows ? stabilityOf(*m_result, m_before->result, m_before->pose.inverse().after(*pose)).mean : NAN;
    // A copy, so that the estimator can write the next frame where it wrote this one.
    m_before = pose ? std::optional(Judged{m_frame, *m_result, *pose}) : std::nullopt;
    return {stabilityValue(degrees)};
  }

  Facts facts() const override {
    const NormalsBackend& backend = m_estimator.backend();
    Facts facts{backend.name, threadsUsed(backend.processor, m_request.threads),
                joined(settingPhrases(m_settings, m_unit), ", "),
                parametersJson(kAllNormalsParameters, m_settings)};
    if (m_oriented)
      facts.notes.emplace_back("Orienting is in the time. --orient viewpoint needs none of it.");
    if (m_poses)
      facts.notes.push_back(
          "The angle to the frame before is the mean over the voxels that both see, ignoring sign. Poses: " +
          m_poses->source + ".");
    if (!m_poseFailure.empty()) facts.notes.push_back("Not every frame has a pose. " + m_poseFailure + ".");
    return facts;
  }

private:
  struct Judged {
    std::size_t frame;
    NormalsResult result;
    Pose pose;
  };

  const Drive& m_drive;
  const NormalsSequenceRequest& m_request;
  NormalsEstimator m_estimator;
  std::optional<DrivePoses> m_poses;
  std::string m_poseFailure;
  NormalsSettings m_settings;
  std::string m_unit;
  bool m_oriented = false;
  std::size_t m_frame = 0;
  CloudPtr m_cloud;
  NormalsResultPtr m_result;
  std::optional<Judged> m_before;
};

}  // namespace

SequenceReport runNormalsSequence(Machine machine, const Drive& drive, const NormalsBackend& backend,
                                  const NormalsSequenceRequest& request) {
  NormalsWorker worker(drive, backend, request);
  return runFrames(std::move(machine), drive, backend.name, worker, request.repetition);
}

}  // namespace voxelscope
