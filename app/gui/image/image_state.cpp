#include "app/gui/image/image_state.hpp"

#include "app/gui/import/import_memory.hpp"
#include "core/io/drive/drive.hpp"

namespace voxelscope {

void ImageState::open(const std::vector<std::string>& names) {
  if (names.size() != 1) return emit rejected("Open one image at a time, or the folder that holds them.");
  const std::string& name = names[0];
  if (isStudyName(name)) {
    return openWith(
        names, [name](const Task& task) { return loadImageStudy(name, task); },
        [this](const ImageStudy& study) {
          showStudy(std::make_shared<const ImageReport>(study.report), study.history, study.sequence);
          emit studyOpened(study);
        });
  }
  openWith(
      names,
      [names, import = rememberedImport(names, FrameKind::Pictures)](const Task& task) {
        const DrivePtr drive = driveToPlay(names, import, FrameKind::Pictures, task);
        return std::pair(drive ? openImageFrame(*drive, drive->firstChosen()) : openImageInput(names[0]),
                         drive);
      },
      [this](const std::pair<ImageInput, DrivePtr>& opened) {
        emit framesOpened(opened.second);
        // A batch that suited the last image may take minutes with this one.
        ImageRequest request = m_report ? m_report->request : usualRequest();
        request.settings.frames = 1;
        askFor(opened.first, request);
      });
}

FrameHost::Read ImageState::frameReader() {
  return [this](const Drive& drive, std::size_t frame, const Task&) -> Show {
    return [this, opened = openImageFrame(drive, frame)](bool playing) {
      ImageRequest request = m_report->request;
      replaceMissing(request.sides, usualRequest().sides);
      askForFrame(ImageReport::blank(m_machine, opened, request), playing);
    };
  };
}

ImageRequest ImageState::usualRequest() const {
  return {{}, {m_backends.fastest().name, "opencv"}};
}

void ImageState::followOp(ImageRequest& request) const {
  request.settings.kernel = usualKernel(request.settings.op);
  for (std::size_t side = 0; side < request.sides.size(); ++side) {
    const ImageBackend* backend = m_backends.find(request.sides[side]);
    if (backend != nullptr && !backend->has(request.settings.op))
      request.sides[side] = usualRequest().sides[side];
  }
}

void ImageState::edit(const std::function<void(ImageRequest&)>& change) {
  if (!m_report) return;
  ImageRequest request = m_report->request;
  const bool accepted = accepts([&] {
    change(request);
    if (request.settings.op != m_report->job.settings.op) followOp(request);
    validate(request.settings);
  });
  if (!accepted) return;
  noteEdit(m_report->request, request, [this](const ImageRequest& noted, bool) { askFor(input(), noted); });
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
