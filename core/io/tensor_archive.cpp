#include "core/io/tensor_archive.hpp"

#include "core/base/python.hpp"
#include "core/base/run_program.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/io/folder.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/npy.hpp"
#include "core/io/npz.hpp"
#include "core/io/torch_checkpoint_script.hpp"

#include <algorithm>
#include <array>

namespace voxelscope {
namespace {

Tensor valuesOf(std::string_view npy) {
  std::vector<std::string> rounded;
  return parseNpy(npy, "its array", rounded);
}

TensorArchive parseNpz(std::string_view bytes) {
  const auto zip = std::make_shared<const NpzArchive>(bytes);
  TensorArchive archive;
  for (const NpzArchive::Member& member : zip->members())
    archive[member.name] = [zip, member] { return valuesOf(zip->read(member)); };
  return archive;
}

TensorArchive openFile(const std::string& path, TensorArchive (*parse)(std::string_view)) {
  const auto file = std::make_shared<const MappedFile>(path);
  TensorArchive archive = file->read(parse);
  for (auto& [key, read] : archive)
    read = [file, inner = read] { return file->read([&](std::string_view) { return inner(); }); };
  return archive;
}

TensorArchive openFolder(const std::string& folder) {
  TensorArchive archive;
  for (const std::string& path : filesIn(folder)) {
    if (hasExtension(path, ".npy"))
      archive[std::filesystem::path(path).stem()] = [path] { return MappedFile(path).read(valuesOf); };
  }
  return archive;
}

TensorArchive openPickle(const std::string& path, const Task& task) {
  openRegularFile(path);
  const Python python = findPython("torch", "PyTorch", "pip install torch");
  if (!python.unavailable.empty())
    throw Error("only PyTorch can read it safely, and " + python.unavailable +
                ". Or save it as .safetensors or .npz");
  const TemporaryFolder folder;
  const std::optional<ProgramEnd> end =
      runToEnd({python.program, "-W", "ignore", "-c", kTorchCheckpointScript, std::filesystem::absolute(path),
                folder / "tensors.npz"},
               task);
  if (!end || !end->succeeded)
    throw Error(end ? onOneLine(trimmed(end->output)) : python.program + " did not start");
  return openFile(folder / "tensors.npz", parseNpz);
}

bool isPickle(const std::string& path) {
  return std::ranges::any_of(std::array{".pth", ".pt", ".ckpt", ".bin", ".pth.tar"},
                             [&](const char* ending) { return hasExtension(path, ending); });
}

TensorArchive openByKind(const std::string& path, const Task& task) {
  if (isFolder(path)) return openFolder(path);
  if (hasExtension(path, ".safetensors")) return openFile(path, parseSafetensors);
  if (hasExtension(path, ".npz")) return openFile(path, parseNpz);
  if (isPickle(path)) return openPickle(path, task);
  throw Error("it must be a .safetensors, .npz or .pth file, or a folder of .npy files");
}

}  // namespace

bool isTensorArchive(const std::string& path) {
  return isFolder(path) || hasExtension(path, ".safetensors") || hasExtension(path, ".npz") || isPickle(path);
}

TensorArchive openTensorArchive(const std::string& path, const Task& task) {
  TensorArchive archive = openByKind(path, task);
  for (auto& entry : archive) {
    entry.second = [key = entry.first, inner = entry.second] {
      Tensor tensor;
      if (const std::string failure = refusalOf([&] { tensor = inner(); }); !failure.empty())
        throw Error("key " + printable(key) + ": " + failure);
      return tensor;
    };
  }
  return archive;
}

}  // namespace voxelscope
