#pragma once

#include <memory>
#include <string>

// ONNX Runtime is loaded at run time, and few systems have its header. Its C interface is a table of
// functions, whose places never change.
namespace voxelscope::ort {

enum Function {
  kGetErrorMessage = 2,
  kCreateEnv = 3,
  kDisableTelemetryEvents = 6,
  kCreateSession = 7,
  kRun = 9,
  kCreateSessionOptions = 10,
  kSetIntraOpNumThreads = 24,
  kSessionGetInputCount = 30,
  kSessionGetOutputCount = 31,
  kSessionGetInputTypeInfo = 33,
  kSessionGetInputName = 36,
  kSessionGetOutputName = 37,
  kCreateTensorWithDataAsOrtValue = 49,
  kGetTensorMutableData = 51,
  kCastTypeInfoToTensorInfo = 55,
  kGetTensorElementType = 60,
  kGetDimensionsCount = 61,
  kGetDimensions = 62,
  kGetTensorTypeAndShape = 65,
  kCreateCpuMemoryInfo = 69,
  kAllocatorFree = 76,
  kGetAllocatorWithDefaultOptions = 78,
  kReleaseStatus = 93,
  kReleaseMemoryInfo = 94,
  kReleaseSession = 95,
  kReleaseValue = 96,
  kReleaseTypeInfo = 98,
  kReleaseTensorTypeAndShapeInfo = 99,
  kReleaseSessionOptions = 100,
  kGetAvailableProviders = 125,
  kReleaseAvailableProviders = 126,
  kAddSessionConfigEntry = 130,
  kAppendTensorRt = 170,
  kCreateTensorRtOptions = 171,
  kReleaseTensorRtOptions = 174,
  kSetCustomCreateThread = 196,
  kSetCustomJoinThread = 198,
  kAppendCuda = 204,
  kCreateCudaOptions = 205,
  kReleaseCudaOptions = 208,
};

using Handle = std::unique_ptr<void, void (*)(void*)>;

class Runtime {
public:
  /// It is looked for on the first call.
  static const Runtime& get();

  /// For a function that returns a status. The arguments must have its exact types. Throws Error with its
  /// message.
  template <class... Arguments>
  void call(Function function, Arguments... arguments) const {
    prepareThread();
    check(reinterpret_cast<void* (*)(Arguments...)>(m_table[function])(arguments...));
  }

  /// For one whose last argument receives its answer.
  template <class Answer, class... Arguments>
  Answer ask(Function function, Arguments... arguments) const {
    Answer answer{};
    call(function, arguments..., &answer);
    return answer;
  }

  Handle own(void* object, Function release) const {
    return {object, reinterpret_cast<void (*)(void*)>(m_table[release])};
  }

  /// Has a session start its threads through this program's C library. ONNX Runtime may have a copy of its
  /// own, which would free the memory of our ended threads into the wrong heap.
  void lendThreads(void* sessionOptions) const;

  /// Why there is none. Empty if there is.
  std::string absence;
  std::string version;
  void* environment = nullptr;

private:
  Runtime();
  void check(void* status) const;
  /// Such a copy sets up its tables of characters only for the threads that it started.
  void prepareThread() const;

  void* const* m_table = nullptr;
  void* m_useLocale = nullptr;
};

}  // namespace voxelscope::ort
