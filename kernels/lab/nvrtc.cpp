#include "kernels/lab/nvrtc.hpp"

#include "core/base/loaded_library.hpp"
#include "core/lab/built_in_files.hpp"
#include "core/lab/kernel_text.hpp"

#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>
#include <filesystem>

namespace voxelscope::gpu {
namespace {

/// A toolkit's folder is seldom on the loader's path, so the one that built this program comes first.
const LoadedLibrary& nvrtc() {
  static const std::filesystem::path kBuiltWith = VOXELSCOPE_NVRTC_LIBRARY;
  static const LoadedLibrary kLibrary(std::filesystem::exists(kBuiltWith) ? kBuiltWith
                                                                          : kBuiltWith.filename());
  return kLibrary;
}

#define NVRTC(function, ...) checkNvrtc(VOXELSCOPE_LOADED(nvrtc(), function)(__VA_ARGS__), #function)

void checkNvrtc(nvrtcResult result, const char* call) {
  if (result != NVRTC_SUCCESS)
    throw Error(fmt::format("{} failed: {}", call, VOXELSCOPE_LOADED(nvrtc(), nvrtcGetErrorString)(result)));
}

struct DestroyProgram {
  void operator()(nvrtcProgram program) const { VOXELSCOPE_LOADED(nvrtc(), nvrtcDestroyProgram)(&program); }
};

using Program = std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, DestroyProgram>;

Program makeProgram(const std::string& text) {
  const std::vector<std::string> headers = allowedHeaders();
  std::vector<const char*> names(headers.size());
  std::ranges::transform(headers, names.begin(), &std::string::c_str);
  const std::vector<const char*> texts(headers.size(), "");
  nvrtcProgram program = nullptr;
  NVRTC(nvrtcCreateProgram, &program, text.c_str(), "prelude", static_cast<int>(names.size()), texts.data(),
        names.data());
  return Program(program);
}

int newestKnownUpTo(int architecture) {
  int count = 0;
  NVRTC(nvrtcGetNumSupportedArchs, &count);
  std::vector<int> known(count);
  NVRTC(nvrtcGetSupportedArchs, known.data());
  std::erase_if(known, [architecture](int each) { return each > architecture; });
  if (known.empty()) throw Error(fmt::format("this NVRTC cannot compile for sm_{}", architecture));
  return std::ranges::max(known);
}

template <class GetSize, class Get>
std::string textOf(const Program& program, GetSize* getSize, Get* get) {
  std::size_t size = 0;
  checkNvrtc(getSize(program.get(), &size), "NVRTC");
  std::string text(size, '\0');
  checkNvrtc(get(program.get(), text.data()), "NVRTC");
  return text;
}

#define TEXT_OF(program, getter) \
  textOf(program, VOXELSCOPE_LOADED(nvrtc(), getter##Size), VOXELSCOPE_LOADED(nvrtc(), getter))

}  // namespace

std::string whyNoNvrtc() {
  if (nvrtc().failure().empty()) return {};
  return "it needs NVRTC, which comes with the CUDA toolkit (" + nvrtc().failure() + ")";
}

KernelImage compileWithNvrtc(const Exercise& exercise, const std::string& source, KernelRole role,
                             int architecture) {
  const Program program = makeProgram(fmt::format("{}\n#line 1 \"{}\"\n{}{}", builtInLabFile("standard.cuh"),
                                                  kKernelFile, source, signatureCheck(exercise)));
  const std::string name = "&" + exercise.kernel;
  NVRTC(nvrtcAddNameExpression, program.get(), name.c_str());
  const int target = newestKnownUpTo(architecture);
  const std::string card =
      fmt::format("--gpu-architecture={}_{}", target == architecture ? "sm" : "compute", target);
  std::vector<const char*> options{card.c_str(), "--std=c++17", "--generate-line-info", "--disable-warnings"};
  if (role == KernelRole::Reference) options.push_back("--device-as-default-execution-space");
  const nvrtcResult result = VOXELSCOPE_LOADED(nvrtc(), nvrtcCompileProgram)(
      program.get(), static_cast<int>(options.size()), options.data());
  if (result == NVRTC_ERROR_COMPILATION)
    throw CompileFailure(compileErrors(TEXT_OF(program, nvrtcGetProgramLog).c_str(), source, exercise));
  checkNvrtc(result, "nvrtcCompileProgram");
  const char* symbol = nullptr;
  NVRTC(nvrtcGetLoweredName, program.get(), name.c_str(), &symbol);
  return {target == architecture ? TEXT_OF(program, nvrtcGetCUBIN) : TEXT_OF(program, nvrtcGetPTX), symbol};
}

}  // namespace voxelscope::gpu
