#include "core/bev/network/onnx_runtime.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <clocale>
#include <cstdlib>
#include <tuple>
#include <vector>

namespace voxelscope::ort {
namespace {

/// The first that has all the functions that are used here.
constexpr std::uint32_t kInterfaceVersion = 11;

struct Base {
  void* const* (*table)(std::uint32_t version);
  const char* (*version)();
};

std::vector<std::string> placesToLook() {
  if (const char* named = std::getenv("VOXELSCOPE_ONNXRUNTIME")) return {named};
  std::vector<std::string> places{"libonnxruntime.so.1", "libonnxruntime.so"};
  if (const char* conda = std::getenv("CONDA_PREFIX"))
    places.push_back(std::string(conda) + "/lib/libonnxruntime.so");
  return places;
}

void* open(const std::string& path) {
  if (void* library = dlopen(path.c_str(), RTLD_NOW)) return library;
  // conda-forge's needs a newer C++ library than the system's, which this process has loaded. In a namespace
  // of its own it gets the one beside it.
  return dlmopen(LM_ID_NEWLM, path.c_str(), RTLD_NOW);
}

}  // namespace

const Runtime& Runtime::get() {
  static const Runtime runtime;
  return runtime;
}

Runtime::Runtime() {
  absence = refusalOf([this] {
    void* library = nullptr;
    for (const std::string& place : placesToLook()) library = library != nullptr ? library : open(place);
    void* entry = library != nullptr ? dlsym(library, "OrtGetApiBase") : nullptr;
    if (entry == nullptr)
      throw Error(
          std::string("ONNX Runtime was not found; name its libonnxruntime.so in VOXELSCOPE_ONNXRUNTIME (") +
          dlerror() + ")");
    m_useLocale = dlsym(library, "uselocale");
    const Base& base = *reinterpret_cast<const Base* (*)()>(entry)();
    version = base.version();
    m_table = base.table(kInterfaceVersion);
    if (m_table == nullptr) throw Error("ONNX Runtime " + version + " is older than 1.11");
    constexpr int kLogsFatalErrorsAlone = 4;
    environment = ask<void*>(kCreateEnv, kLogsFatalErrorsAlone, "voxelscope");
    call(kDisableTelemetryEvents, environment);
  });
}

void Runtime::prepareThread() const {
  if (m_useLocale != nullptr) reinterpret_cast<decltype(&uselocale)>(m_useLocale)(LC_GLOBAL_LOCALE);
}

void Runtime::lendThreads(void* sessionOptions) const {
  using Work = std::pair<void (*)(void*), void*>;
  const auto start = [](void*, Work::first_type function, void* argument) -> pthread_t {
    const auto run = [](void* given) -> void* {
      const Work work = *std::unique_ptr<Work>(static_cast<Work*>(given));
      get().prepareThread();
      work.first(work.second);
      return nullptr;
    };
    auto work = std::make_unique<Work>(function, argument);
    pthread_t thread{};
    if (pthread_create(&thread, nullptr, run, work.get()) != 0) return {};
    std::ignore = work.release();
    return thread;
  };
  // A handle is any value of a pointer's size, and null is a failure.
  static_assert(sizeof(pthread_t) == sizeof(void*));
  const auto join = [](pthread_t thread) { pthread_join(thread, nullptr); };
  call(kSetCustomCreateThread, sessionOptions, +start);
  call(kSetCustomJoinThread, sessionOptions, +join);
}

void Runtime::check(void* status) const {
  if (status == nullptr) return;
  const Handle owned = own(status, kReleaseStatus);
  throw Error(
      onOneLine(trimmed(reinterpret_cast<const char* (*)(void*)>(m_table[kGetErrorMessage])(status))));
}

}  // namespace voxelscope::ort
