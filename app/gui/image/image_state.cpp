#include "app/gui/image/image_state.hpp"

namespace voxelscope {

void ImageState::open(const std::vector<std::string>& names) {
  if (names.size() != 1) return emit rejected("Open one image at a time. Frames makes a batch of it.");
  const std::string& name = names[0];
  if (isStudyName(name)) {
    return openWith(
        names, [name](const Task& task) { return loadImageStudy(name, task); },
        [this](const ImageStudy& study) {
          showStudy(std::make_shared<const ImageReport>(study.report), study.history);
          emit studyOpened(study);
        });
  }
  openWith(
      names, [name](const Task&) { return openImageInput(name); },
      [this](const ImageInput& opened) {
        // A batch that suited the last image may take minutes with this one.
        ImageRequest request = m_report ? m_report->request : usualRequest();
        request.settings.frames = 1;
        askFor(opened, request);
      });
}

ImageRequest ImageState::usualRequest() const {
  return {{}, {m_backends.fastest().name, "opencv"}};
}

void ImageState::edit(const std::function<void(ImageRequest&)>& change) {
  if (!m_report) return;
  ImageRequest request = m_report->request;
  if (accepts([&] {
        change(request);
        validate(request.settings);
      }))
    askFor(input(), request);
}

void ImageState::runAgain(bool everyBackend) {
  if (m_report && !m_loading) askFor(input(), m_report->request, everyBackend);
}

void ImageState::askFor(const ImageInput& input, ImageRequest request, bool everyBackend) {
  replaceMissing(request.sides, usualRequest().sides);
  ask(ImageReport::blank(m_machine, input, request), everyBackend);
}

}  // namespace voxelscope
