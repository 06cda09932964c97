#include "core/base/loaded_library.hpp"

#include "core/base/error.hpp"

#include <dlfcn.h>

namespace voxelscope {

LoadedLibrary::LoadedLibrary(const std::string& name)
    : m_handle(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (m_handle == nullptr) m_failure = dlerror();
}

void* LoadedLibrary::addressOf(const char* name) const {
  if (m_handle == nullptr) throw Error(m_failure);
  void* address = dlsym(m_handle, name);
  if (address == nullptr) throw Error(dlerror());
  return address;
}

}  // namespace voxelscope
