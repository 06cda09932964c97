#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/bev/network/model.hpp"
#include "core/io/mapped_file.hpp"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/dnn.hpp>

namespace voxelscope {
namespace {

class OpenCvModel final : public Model {
public:
  explicit OpenCvModel(const std::string& path) {
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);  // Its exceptions say the same.
    const MappedFile file(path);
    const std::string library = "OpenCV " + cv::getVersionString();
    try {
      m_net = cv::dnn::readNetFromONNX(file.bytes().data(), file.bytes().size());
    } catch (const cv::Exception& reason) {
      throw Error(library + " cannot load it as ONNX: " + std::string(trimmed(reason.err)));
    }
    inputs.emplace_back();  // It does not tell their names.
    outputs = m_net.getUnconnectedOutLayersNames();
    runner = library + ", CPU";
  }

  std::vector<Tensor> run(const Input&, const Tensor& values,
                          const std::vector<std::string>& wanted) override {
    std::vector<cv::Mat> results;
    try {
      m_net.setInput(cv::Mat(std::vector<int>(values.shape.begin(), values.shape.end()), CV_32F,
                             const_cast<float*>(values.values.data())));
      m_net.forward(results, wanted);
    } catch (const cv::Exception& reason) {
      throw Error("it does not run on an input of " + shapeText(values.shape) + ": " +
                  std::string(trimmed(reason.err)));
    }
    std::vector<Tensor> tensors;
    for (cv::Mat& result : results) {
      result.convertTo(result, CV_32F);
      Tensor& tensor = tensors.emplace_back(Tensor::ofShape({result.size.p, result.size.p + result.dims}));
      std::copy_n(result.ptr<float>(), tensor.values.size(), tensor.values.begin());
    }
    return tensors;
  }

private:
  cv::dnn::Net m_net;
};

}  // namespace

std::unique_ptr<Model> loadByOpenCv(const std::string& path) {
  return std::make_unique<OpenCvModel>(path);
}

}  // namespace voxelscope
