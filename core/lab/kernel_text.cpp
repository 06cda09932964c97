#include "core/lab/kernel_text.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace voxelscope {
namespace {

constexpr std::string_view kCheckFile = "signature-check";
constexpr std::size_t kMostErrors = 20;

struct Word {
  std::string_view text;
  int line;
};

/// The names and single marks of code that has no comments.
std::vector<Word> wordsOf(std::string_view code) {
  const auto isLetter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  std::vector<Word> words;
  for (int line = 1; !code.empty();) {
    const std::string_view word =
        code.substr(0, std::max<std::size_t>(std::ranges::find_if_not(code, isLetter) - code.begin(), 1));
    if (!trimmed(word).empty()) words.push_back({word, line});
    line += word == "\n" ? 1 : 0;
    code.remove_prefix(word.size());
  }
  return words;
}

/// Why a line that does not compile may be right as CUDA, and still not run here.
std::string lackOn(std::string_view line, std::string_view error) {
  constexpr auto kLacks = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"<<<", "launches: the lab launches the kernel itself"},
       {"cudaM", "host code: the lab allocates and copies for you"},
       {"cudaDevice", "host code: the lab waits for the kernel itself"},
       {"cooperative_groups", "cooperative groups"},
       {"cub::", "CUB"},
       {"thrust::", "Thrust"},
       {"wmma", "tensor cores"},
       {"__half", "half precision"},
       {"bfloat16", "half precision"},
       {"cudaTexture", "textures"},
       {"curand", "cuRAND"},
       {"malloc", "allocation within a kernel"},
       {"std::", "the C++ library, apart from its integer types and maths"}});
  for (const auto& [sign, lack] : kLacks) {
    if (line.find(sign) != std::string_view::npos) return fmt::format(" The lab lacks {}.", lack);
  }
  if (trimmed(line).starts_with("#include"))
    return " The lab has CUDA's basic headers and C's alone, and a kernel needs none of them here.";
  const bool undeclared = error.find("not declared") != std::string_view::npos;
  return undeclared && error.starts_with("'__")
             ? " If that is an intrinsic of CUDA's, the simulator lacks it."
             : "";
}

/// "kernel.cu:12:5:" from g++, and "kernel.cu(12):" from NVRTC.
int kernelLineIn(std::string_view message) {
  const std::size_t at = message.find(kKernelFile);
  if (at == std::string_view::npos || at + kKernelFile.size() + 1 >= message.size()) return 0;
  const std::string_view rest = message.substr(at + kKernelFile.size() + 1);
  return static_cast<int>(
      std::min<std::uint64_t>(parseCount(rest.substr(0, rest.find_first_of(":),"))).value_or(0), INT32_MAX));
}

std::string sentenceOf(std::string_view error) {
  constexpr std::size_t kLongest = 300;
  std::string text = printable(trimmed(error.substr(0, kLongest)));
  return text.ends_with('.') || text.ends_with('?') ? text : text + ".";
}

}  // namespace

std::string withoutComments(std::string_view source) {
  std::string code(source);
  for (std::size_t at = 0; at < source.size(); ++at) {
    const std::string_view rest = source.substr(at);
    if (!rest.starts_with("//") && !rest.starts_with("/*")) continue;
    const std::size_t length =
        rest[1] == '/' ? rest.find('\n') : std::min(rest.find("*/", 2), rest.size()) + 2;
    const std::span comment = std::span(code).subspan(at, std::min(length, rest.size()));
    std::ranges::replace_if(
        comment, [](char letter) { return letter != '\n'; }, ' ');
    at += comment.size() - 1;
  }
  return code;
}

bool usesName(std::string_view source, std::string_view name) {
  const std::string code = withoutComments(source);
  return std::ranges::count(wordsOf(code), name, &Word::text) > 0;
}

int lineOfKernel(std::string_view source, const std::string& name) {
  const std::string code = withoutComments(source);
  const std::vector<Word> words = wordsOf(code);
  bool global = false;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    if (global && words[i].text == name && words[i + 1].text == "(") return words[i].line;
    global = words[i].text == "__global__" || (global && words[i].text != "{" && words[i].text != ";");
  }
  return 0;
}

bool declaresDynamicShared(std::string_view source) {
  bool isExtern = false;
  bool isShared = false;
  const std::string code = withoutComments(source);
  for (const Word& word : wordsOf(code)) {
    if (word.text == ";" || word.text == "{") isExtern = isShared = false;
    isExtern |= word.text == "extern";
    isShared |= word.text == "__shared__";
    if (isExtern && isShared) return true;
  }
  return false;
}

std::vector<std::string> allowedHeaders() {
  std::vector<std::string> names{"cuda.h",         "cuda_runtime.h",   "cuda_runtime_api.h",
                                 "vector_types.h", "math_constants.h", "device_launch_parameters.h"};
  for (const std::string name :
       {"assert", "float", "limits", "math", "stddef", "stdint", "stdio", "stdlib", "string"})
    names.insert(names.end(), {name + ".h", "c" + name});
  return names;
}

std::string signatureCheck(const Exercise& exercise) {
  return fmt::format(
      "\n\n#line 1 \"{}\"\n"
      "__device__ char voxelscope_takes(void (*)({}));\n"
      "static_assert(sizeof(voxelscope_takes(::{})) == 1, \"\");\n",
      kCheckFile, exercise.parameterList(), exercise.kernel);
}

std::string referenceKernel(const Exercise& exercise) {
  std::vector<std::string> names;
  names.reserve(exercise.arguments.size());
  for (const KernelArgument& argument : exercise.arguments) names.push_back(argument.name);
  return fmt::format("{}\n{} {{ ::reference({}); }}\n", exercise.reference(), exercise.signature(),
                     joined(names, ", "));
}

Findings compileErrors(std::string_view log, std::string_view source, const Exercise& exercise) {
  const std::vector<std::string_view> lines = split(source, '\n');
  const int kernelLine = std::max(1, lineOfKernel(source, exercise.kernel));
  Findings errors;
  bool wrongForm = false;
  // An error inside a template follows the line that used it.
  int line = kernelLine;
  for (const std::string_view message : split(log, '\n')) {
    if (const int named = kernelLineIn(message); named > 0) line = named;
    const std::size_t mark = message.find("error: ");
    if (mark == std::string_view::npos || message.starts_with(' ') || errors.size() == kMostErrors) continue;
    // NVRTC looks the kernel up in a file of its own.
    const bool inCheck =
        message.starts_with(kCheckFile) && message.find("expected") == std::string_view::npos;
    if (inCheck || message.starts_with("__nv_name_map")) {
      wrongForm = true;
      continue;
    }
    if (message.starts_with(kCheckFile)) line = static_cast<int>(lines.size());
    line = std::min(line, static_cast<int>(lines.size()));
    if (!errors.empty() && errors.back().line == line) continue;
    const std::string_view error = message.substr(mark + std::string_view("error: ").size());
    errors.push_back({Finding::Kind::Compile, line, sentenceOf(error) + lackOn(lines.at(line - 1), error)});
  }
  if (!errors.empty()) return errors;
  return {{Finding::Kind::Compile, kernelLine,
           wrongForm ? "The file must define " + exercise.signature() + "."
                     : "The compiler failed: " + sentenceOf(onOneLine(log))}};
}

}  // namespace voxelscope
