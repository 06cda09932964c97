#pragma once

#include <string>

namespace voxelscope {

/// A shared library that is loaded at run time. It stays until the program ends.
class LoadedLibrary {
public:
  explicit LoadedLibrary(const std::string& name);

  /// Why it could not be loaded. Empty if it was.
  const std::string& failure() const { return m_failure; }

  /// Throws Error if the library or the symbol is missing.
  template <class T>
  T* symbol(const char* name) const {
    return reinterpret_cast<T*>(addressOf(name));
  }

private:
  void* addressOf(const char* name) const;

  void* m_handle;
  std::string m_failure;
};

}  // namespace voxelscope

/// A function of the library, with the type that its header declares.
#define VOXELSCOPE_LOADED(library, function) (library).symbol<decltype(::function)>(#function)
