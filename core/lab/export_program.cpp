#include "core/lab/export_program.hpp"

#include "core/base/text.hpp"
#include "core/lab/built_in_files.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

using Role = KernelArgument::Role;
using Fill = KernelArgument::Fill;
using Parts = std::map<std::string, std::string>;

/// Of a program that was exported before, the kernel alone.
std::string kernelPartOf(std::string_view source) {
  constexpr std::string_view kLastInclude = "#include <cstdio>\n";
  const std::size_t end = source.find("\n// The rest is the host's side.");
  const std::size_t head = source.find(kLastInclude);
  if (end == std::string_view::npos || head > end) return std::string(trimmed(source.substr(0, end)));
  return std::string(trimmed(source.substr(0, end).substr(head + kLastInclude.size())));
}

void append(std::string& list, std::string_view separator, const std::string& entry) {
  list += (list.empty() ? "" : std::string(separator)) + entry;
}

std::string hostValues(const KernelArgument& argument, const std::string& scalar) {
  std::string count = "size_t(" + argument.shape.at(0) + ")";
  for (std::size_t axis = 1; axis < argument.shape.size(); ++axis) count += " * " + argument.shape[axis];
  if (argument.type.components > 1) count += " * " + std::to_string(argument.type.components);
  if (argument.role == Role::Output) return fmt::format("std::vector<{}>({})", scalar, count);
  return fmt::format("{}<{}>({}, {}, {})", argument.fill == Fill::Ends ? "runEnds" : "randomValues", scalar,
                     count, argument.low, argument.high);
}

void addArgument(Parts& parts, const KernelArgument& argument) {
  if (argument.role == Role::Number) {
    for (const char* list : {"deviceArguments", "hostArguments"}) append(parts[list], ", ", argument.value);
    return;
  }
  constexpr std::array kScalars{"unsigned char",      "int",   "unsigned", "long long",
                                "unsigned long long", "float", "double"};
  const auto written = [&](std::string_view form) {
    return fmt::format(fmt::runtime(form), argument.name, argument.type.name);
  };
  parts["hostArrays"] += written("  auto {0}_host = ") +
                         hostValues(argument, kScalars.at(static_cast<std::size_t>(argument.type.scalar))) +
                         ";\n";
  parts["allocations"] +=
      written("  {1}* {0}_device = nullptr;\n  CHECK(cudaMalloc(&{0}_device, bytesOf({0}_host)));\n");
  parts["frees"] += written("  CHECK(cudaFree({0}_device));\n");
  append(parts["deviceArguments"], ", ", written("{0}_device"));
  if (argument.role == Role::Input) {
    parts["uploads"] += written(
        "  CHECK(cudaMemcpy({0}_device, {0}_host.data(), bytesOf({0}_host), cudaMemcpyHostToDevice));\n");
    append(parts["hostArguments"], ", ", written("reinterpret_cast<const {1}*>({0}_host.data())"));
    return;
  }
  parts["hostArrays"] += written("  auto {0}_expected = {0}_host;\n");
  parts["uploads"] +=
      written(argument.fill == Fill::Zeros
                  ? "  CHECK(cudaMemset({0}_device, 0, bytesOf({0}_host)));\n"
                  : "  CHECK(cudaMemset({0}_device, 0xcd, bytesOf({0}_host)));  // So that a gap shows.\n");
  parts["downloads"] += written(
      "  CHECK(cudaMemcpy({0}_host.data(), {0}_device, bytesOf({0}_host), cudaMemcpyDeviceToHost));\n");
  append(parts["hostArguments"], ", ", written("reinterpret_cast<{1}*>({0}_expected.data())"));
  append(parts["wrong"], " + ", written("countWrong({0}_host, {0}_expected)"));
}

void addLaunch(Parts& parts, const LabJob& job) {
  const Exercise& exercise = *job.exercise;
  const Launch launch = job.launchAt(exercise.sizes[0]);
  const LaunchChoice choice = job.launch.over(LaunchPragma::in(job.source).choice());
  const Dim3 items = choice.items.value_or(Dim3());
  parts["block"] = launch.block.text(", ");
  parts["shared"] = std::to_string(launch.sharedBytes);
  for (std::size_t axis = 0; axis < exercise.covers.size(); ++axis) {
    const std::uint32_t each = std::array{items.x, items.y, items.z}.at(axis);
    append(parts["grid"], ", ",
           fmt::format("blocksFor({}, blockSize.{}{})", exercise.covers[axis], "xyz"[axis],
                       each > 1 ? " * " + std::to_string(each) : ""));
  }
  if (choice.grid) parts["grid"] = choice.grid->text(", ");
}

void addSizes(Parts& parts, const Exercise& exercise) {
  const auto& names = exercise.sizes[0].numbers;
  for (const auto& entry : names) append(parts["sizeParameters"], ", ", "int " + entry.first);
  for (const ProblemSize& size : exercise.sizes) {
    std::string numbers;
    for (const auto& entry : names) append(numbers, ", ", fmt::format("{:.0f}", size.valueOf(entry.first)));
    append(parts["runs"], "\n",
           fmt::format("  right &= host::report(\"{}\", host::runAt({}));", size.text(), numbers));
  }
}

/// What the user wrote may hold an @ too, so the template is read once from start to end.
std::string filled(std::string_view form, const Parts& parts) {
  std::string text;
  bool isName = false;
  for (const std::string_view piece : split(form, '@')) {
    text += isName ? std::string_view(parts.at(std::string(piece))) : piece;
    isName = !isName;
  }
  return text;
}

}  // namespace

std::string exportedProgram(const LabJob& job) {
  const Exercise& exercise = *job.exercise;
  std::string title = printable(exercise.title);
  std::erase(title, '\\');
  Parts parts{{"title", title},
              {"name", exercise.kernel},
              {"kernelName", exercise.kernel},
              {"kernel", kernelPartOf(job.source)},
              {"reference", std::string(trimmed(exercise.reference()))},
              {"sizeParameters", ""},
              {"tolerance", fmt::format("{}", exercise.tolerance)}};
  for (const KernelArgument& argument : exercise.arguments) addArgument(parts, argument);
  addLaunch(parts, job);
  addSizes(parts, exercise);
  return filled(builtInLabFile("program.cu.in"), parts);
}

}  // namespace voxelscope
