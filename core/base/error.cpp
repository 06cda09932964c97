#include "core/base/error.hpp"

#include <cerrno>
#include <new>
#include <system_error>

namespace voxelscope {

std::string explain(const std::exception& failure) {
  if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) return "there is not enough memory";
  return failure.what();
}

std::string refusalOf(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& failure) {
    return explain(failure);
  }
}

std::string systemReason() {
  return std::generic_category().message(errno);
}

}  // namespace voxelscope
