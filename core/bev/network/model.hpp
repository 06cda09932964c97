#pragma once

#include "core/base/tensor.hpp"

#include <cstdint>
#include <functional>

namespace voxelscope {

enum class Provider { Best, Cpu, Cuda, TensorRt, OpenCv };

/// A user's ONNX model. Its errors give the cause alone. One thread at a time may run it.
class Model {
public:
  struct Input {
    std::string name;
    /// An axis of any size is -1. It is empty if the shape is not known.
    std::vector<std::int64_t> shape = {};
    bool half = false;
  };

  virtual ~Model() = default;
  virtual std::vector<Tensor> run(const Input& input, const Tensor& values,
                                  const std::vector<std::string>& wanted) = 0;

  /// The one with this name, or with none the only one. `flag` would name it.
  const Input& inputCalled(const std::string& name, std::string_view flag) const;
  std::string outputCalled(const std::string& name, std::string_view flag) const;

  std::vector<Input> inputs;
  std::vector<std::string> outputs;
  /// "ONNX Runtime 1.24.2, CPU" or "OpenCV 4.6.0, CPU".
  std::string runner;
  /// A sentence, if it does not run where it might have.
  std::string note;
};

/// Runs `work` on the model, which is loaded unless it was used lately and has not changed. Throws Error
/// naming the file.
void withModel(const std::string& path, Provider provider, const std::function<void(Model&)>& work);

/// Why ONNX Runtime cannot be used here. Empty if it can.
const std::string& whyNoOnnxRuntime();
std::unique_ptr<Model> loadByOnnxRuntime(const std::string& path, Provider provider);
std::unique_ptr<Model> loadByOpenCv(const std::string& path);

}  // namespace voxelscope
