#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/bev/network/model.hpp"
#include "core/bev/network/onnx_runtime.hpp"
#include "core/io/npy_header.hpp"

#include <opencv2/core.hpp>

#include <map>

namespace voxelscope {
namespace {

using namespace ort;

// ONNX's numbers for the types of a tensor's values.
constexpr int kFloat32 = 1;
constexpr int kFloat16 = 10;

class RuntimeModel final : public Model {
public:
  RuntimeModel(const std::string& path, Provider provider) {
    if (provider == Provider::Best && offers("CUDAExecutionProvider")) {
      const std::string failure = refusalOf([&] { open(path, Provider::Cuda); });
      if (!failure.empty())
        note = "ONNX Runtime's CUDA provider failed, so " + path + " runs on the CPU: " + failure + ".";
    }
    if (!m_session) open(path, provider == Provider::Best ? Provider::Cpu : provider);
    for (std::size_t i = 0; i < m_ort.ask<std::size_t>(kSessionGetInputCount, m_session.get()); ++i) {
      const Handle type =
          m_ort.own(m_ort.ask<void*>(kSessionGetInputTypeInfo, m_session.get(), i), kReleaseTypeInfo);
      void* tensor = m_ort.ask<void*>(kCastTypeInfoToTensorInfo, type.get());
      if (tensor != nullptr)
        inputs.push_back({nameOf(kSessionGetInputName, i), shapeOf(tensor),
                          m_ort.ask<int>(kGetTensorElementType, tensor) == kFloat16});
    }
    for (std::size_t i = 0; i < m_ort.ask<std::size_t>(kSessionGetOutputCount, m_session.get()); ++i)
      outputs.push_back(nameOf(kSessionGetOutputName, i));
  }

  std::vector<Tensor> run(const Input& input, const Tensor& values,
                          const std::vector<std::string>& wanted) override {
    cv::Mat given(1, static_cast<int>(values.values.size()), CV_32F,
                  const_cast<float*>(values.values.data()));
    if (input.half) cv::Mat(given).convertTo(given, CV_16F);
    const std::vector<std::int64_t> shape(values.shape.begin(), values.shape.end());
    const Handle memory = m_ort.own(m_ort.ask<void*>(kCreateCpuMemoryInfo, 0, 0), kReleaseMemoryInfo);
    const Handle value = m_ort.own(m_ort.ask<void*>(kCreateTensorWithDataAsOrtValue, memory.get(), given.data,
                                                    given.total() * given.elemSize(), shape.data(),
                                                    shape.size(), input.half ? kFloat16 : kFloat32),
                                   kReleaseValue);
    std::vector<const char*> names(wanted.size());
    std::ranges::transform(wanted, names.begin(), &std::string::c_str);
    std::vector<void*> answers(wanted.size());
    const std::string failure = refusalOf([&] {
      m_ort.call(kRun, m_session.get(), nullptr, std::array{input.name.c_str()}.data(),
                 std::array{value.get()}.data(), std::size_t{1}, names.data(), names.size(), answers.data());
    });
    if (!failure.empty())
      throw Error("it does not run on an input of " + shapeText(values.shape) + ": " + failure);
    std::vector<Handle> owned;
    std::ranges::transform(answers, std::back_inserter(owned),
                           [this](void* each) { return m_ort.own(each, kReleaseValue); });
    std::vector<Tensor> tensors;
    std::ranges::transform(answers, std::back_inserter(tensors),
                           [this](void* each) { return tensorOf(each); });
    return tensors;
  }

private:
  bool offers(std::string_view provider) const {
    char** names = nullptr;
    const int count = m_ort.ask<int>(kGetAvailableProviders, &names);
    const bool found = std::count(names, names + count, provider) > 0;
    m_ort.call(kReleaseAvailableProviders, names, count);
    return found;
  }

  void open(const std::string& path, Provider provider) {
    const std::string library = "ONNX Runtime " + m_ort.version;
    const Handle options = m_ort.own(m_ort.ask<void*>(kCreateSessionOptions), kReleaseSessionOptions);
    m_ort.call(kSetIntraOpNumThreads, options.get(), availableThreads());
    m_ort.lendThreads(options.get());
    // Its idle threads would otherwise spin, and slow the pooling that is timed next.
    m_ort.call(kAddSessionConfigEntry, options.get(), "session.intra_op.allow_spinning", "0");
    const char* name = provider == Provider::Cpu ? "CPU" : (provider == Provider::Cuda ? "CUDA" : "TensorRT");
    if (provider != Provider::Cpu &&
        !offers(provider == Provider::Cuda ? "CUDAExecutionProvider" : "TensorrtExecutionProvider"))
      throw Error("this copy of " + library + " has no " + name + " provider");
    if (provider == Provider::TensorRt)
      m_ort.call(kAppendTensorRt, options.get(),
                 m_ort.own(m_ort.ask<void*>(kCreateTensorRtOptions), kReleaseTensorRtOptions).get());
    if (provider != Provider::Cpu)
      m_ort.call(kAppendCuda, options.get(),
                 m_ort.own(m_ort.ask<void*>(kCreateCudaOptions), kReleaseCudaOptions).get());
    const std::string failure = refusalOf([&] {
      m_session = m_ort.own(m_ort.ask<void*>(kCreateSession, m_ort.environment, path.c_str(), options.get()),
                            kReleaseSession);
    });
    if (!failure.empty()) throw Error(library + " cannot load it: " + failure);
    runner = library + ", " + name;
  }

  std::string nameOf(Function function, std::size_t index) const {
    void* allocator = m_ort.ask<void*>(kGetAllocatorWithDefaultOptions);
    char* text = m_ort.ask<char*>(function, m_session.get(), index, allocator);
    std::string name = text;
    m_ort.call(kAllocatorFree, allocator, text);
    return name;
  }

  std::vector<std::int64_t> shapeOf(void* type) const {
    std::vector<std::int64_t> shape(m_ort.ask<std::size_t>(kGetDimensionsCount, type));
    m_ort.call(kGetDimensions, type, shape.data(), shape.size());
    return shape;
  }

  Tensor tensorOf(void* value) const {
    static const std::map<int, std::string> kTypes{{kFloat32, "<f4"}, {2, "|u1"}, {3, "|i1"},
                                                   {6, "<i4"},        {7, "<i8"}, {9, "|u1"},
                                                   {kFloat16, "<f2"}, {11, "<f8"}};
    const Handle facts =
        m_ort.own(m_ort.ask<void*>(kGetTensorTypeAndShape, value), kReleaseTensorTypeAndShapeInfo);
    const auto known = kTypes.find(m_ort.ask<int>(kGetTensorElementType, facts.get()));
    if (known == kTypes.end()) throw Error("one of its outputs holds no plain numbers");
    const std::vector<std::int64_t> shape = shapeOf(facts.get());
    Tensor tensor = Tensor::ofShape({shape.begin(), shape.end()});
    const char* data = m_ort.ask<char*>(kGetTensorMutableData, value);
    if (known->first == kFloat32) {
      std::copy_n(reinterpret_cast<const float*>(data), tensor.values.size(), tensor.values.begin());
      return tensor;
    }
    const NpyType type = NpyType::named(known->second);
    for (std::size_t i = 0; i < tensor.values.size(); ++i)
      tensor.values[i] = static_cast<float>(type.load(data + i * sizeOf(type.scalar)));
    return tensor;
  }

  const Runtime& m_ort = Runtime::get();
  Handle m_session{nullptr, nullptr};
};

}  // namespace

const std::string& whyNoOnnxRuntime() {
  return Runtime::get().absence;
}

std::unique_ptr<Model> loadByOnnxRuntime(const std::string& path, Provider provider) {
  return std::make_unique<RuntimeModel>(path, provider);
}

}  // namespace voxelscope
