#pragma once

#include "core/base/task.hpp"
#include "core/base/tensor.hpp"

#include <functional>
#include <map>

namespace voxelscope {

/// Tensors by key. Each is read, as float32, when its function is called. That throws Error naming the key.
using TensorArchive = std::map<std::string, std::function<Tensor()>>;

/// A .safetensors or .npz file, a folder of .npy files, or what torch.save wrote. The user's PyTorch reads
/// the last with weights_only, and keys of nested dictionaries are joined by dots. Errors give the cause
/// alone.
TensorArchive openTensorArchive(const std::string& path, const Task& task = {});

/// By its name alone.
bool isTensorArchive(const std::string& path);

/// It refers to the bytes.
TensorArchive parseSafetensors(std::string_view bytes);

}  // namespace voxelscope
