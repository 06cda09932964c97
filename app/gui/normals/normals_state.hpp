#pragma once

#include "app/gui/shell/request_state.hpp"
#include "core/normals/study/study.hpp"
#include "core/normals/traits.hpp"

namespace voxelscope {

/// What the sidebar asks for.
struct NormalsRequest {
  std::array<NormalsSide, 2> sides;
  /// Otherwise B takes A's.
  bool bHasOwnSettings = false;
  bool sameCentroids = false;
  /// Otherwise B is the input's truth where it has one, and is left out where it has none.
  bool bIsChosen = false;
};

/// Its report is never null. The request stands apart from it, so that it can be edited while a file loads.
class NormalsState : public RequestState<NormalsTraits> {
  Q_OBJECT

public:
  NormalsState(const NormalsBackends& backends, Machine machine, RedrawWatch& redraws);

  /// Clouds, a folder or a recording of them, or a study. If it fails, what was open stays.
  void open(const std::vector<std::string>& names);
  Read frameReader() override;
  std::string frameName() const override;

  /// These run again at once.
  void setRequest(NormalsRequest request);
  void setSettings(std::size_t side, const NormalsSettings& settings);
  /// A program runs only if it is given a time limit.
  void setSource(std::size_t side, const Side& source, std::optional<double> seconds = {});
  /// If no point passes, the filter stays as it was.
  void setFilter(const PointFilter& filter);
  /// Turns over side A's patch at this place.
  void flipAt(Vec3d place);
  void undoFlip();
  void run();
  /// Sides A and B, and then every other available backend.
  void benchmark();

  /// Its cloud is null until something has been opened.
  const Input& input() const { return m_input; }
  const NormalsRequest& request() const { return m_request; }
  const NormalsSettings& settings() const { return m_request.sides[0].settings; }
  /// The fastest, if side A is none that can run here.
  const NormalsBackend& backendOfA() const;

signals:
  void studyOpened(const voxelscope::Study& study);

private:
  bool isOpen(const NormalsReport& report) const override {
    return report.input.unfiltered() == m_input.unfiltered();
  }
  void adopt(const std::shared_ptr<NormalsReport>& report) override;
  void show(const ReportPtr& report) override;
  std::string conditionsOf(const NormalsReport& report) const override;
  FrameValues valuesOf(const NormalsReport& report) const override;
  void followFrame() override;

  void takeInput(const Input& input);
  void applyRequest(NormalsRequest request);
  void applyFilter(const PointFilter& filter, bool undoable);
  void replaceMissingSides();
  /// The request, with nothing answered.
  NormalsReport blankReport();
  void start(bool everyBackend);

  Input m_input;
  NormalsRequest m_request;
};

}  // namespace voxelscope
