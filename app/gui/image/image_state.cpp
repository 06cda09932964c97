#include "app/gui/image/image_state.hpp"

#include "core/base/parallel.hpp"
#include "core/run/backend_list.hpp"

namespace voxelscope {

void ImageState::open(const std::vector<std::string>& names) {
  if (names.size() != 1) return emit rejected("Open one image at a time. Frames makes a batch of it.");
  const std::string& name = names[0];
  if (isStudyName(name)) {
    return openWith(
        names, [name](const Task& task) { return loadImageStudy(name, task); },
        [this](const ImageStudy& study) {
          showSaved(study.report);
          emit studyOpened(study);
        });
  }
  openWith(
      names, [name](const Task&) { return openImageInput(name); },
      [this](const ImageInput& opened) {
        // A batch that suited the last image may take minutes with this one.
        ImageRequest request = m_report ? m_report->request : usualRequest();
        request.settings.frames = 1;
        ask(opened, request);
      });
}

ImageRequest ImageState::usualRequest() const {
  return {{}, {requireBackend(m_backends, {}).name, "opencv"}};
}

void ImageState::edit(const std::function<void(ImageRequest&)>& change) {
  if (!m_report) return;
  ImageRequest request = m_report->request;
  if (accepts([&] {
        change(request);
        validate(request.settings);
      }))
    ask(input(), request);
}

void ImageState::runAgain(bool everyBackend) {
  if (m_report && !m_loading) ask(input(), m_report->request, everyBackend);
}

void ImageState::ask(const ImageInput& input, ImageRequest request, bool everyBackend) {
  replaceMissing(request.sides, usualRequest().sides);
  answerWith(blankImageReport(m_machine, input, request), m_report && m_report->job.image == input.image,
             [this, everyBackend](ImageReport& report, const auto& onAnswer, const Task& task) {
               answer(report, m_backends,
                      {availableThreads(), Repetition::whileWaitedFor(m_redraws), everyBackend, onAnswer},
                      task);
             });
}

}  // namespace voxelscope
