#pragma once

#include "core/base/tensor.hpp"

#include <span>

struct zip;

namespace voxelscope {

/// An archive as numpy.savez writes it. It refers to the file's bytes, and its errors give the cause alone.
class NpzArchive {
public:
  struct Member {
    std::string name;
    std::uint64_t index = 0;
    std::vector<std::size_t> shape = {};
    bool structured = false;
  };

  explicit NpzArchive(std::string_view bytes);

  std::vector<Member> members() const;
  /// As a .npy file, or its first `most` bytes.
  std::string read(const Member& member, std::uint64_t most = UINT64_MAX) const;

private:
  std::size_t m_size;
  std::unique_ptr<zip, void (*)(zip*)> m_zip;
};

/// The first few, with their shapes.
std::string listOf(const std::vector<NpzArchive::Member>& members);

/// Splits "FILE.npz:NAME". Any other path has no name.
std::pair<std::string, std::string> splitArrayName(const std::string& path);

/// Of "FILE.npz:NAME" that array, and of "FILE.npz" the only one, or the one that is called any of
/// `usualNames`. Throws Error naming the file.
Tensor readNpzTensor(const std::string& path, std::span<const std::string_view> usualNames,
                     std::vector<std::string>& warnings);

using NamedTensors = std::vector<std::pair<std::string, TensorPtr>>;

/// Call this before long work. Throws UsageError unless `path` ends in .npz, and Error if it cannot be
/// written.
void checkNpzPath(const std::string& path);
/// On failure an existing file stays as it was.
void saveNpz(const NamedTensors& tensors, const std::string& path);
/// The same for names with the bytes of .npy files.
void saveNpz(const std::vector<std::pair<std::string, std::string>>& files, const std::string& path);

}  // namespace voxelscope
