#include "core/lab/exercise.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <cmath>

namespace voxelscope {

std::size_t ValueType::scalarBytes() const {
  return std::array<std::size_t, 7>{1, 4, 4, 8, 8, 4, 8}.at(static_cast<std::size_t>(scalar));
}

double ProblemSize::valueOf(const std::string& word) const {
  for (const auto& [name, number] : numbers) {
    if (name == word) return number;
  }
  const std::optional<double> number = parseNumber(word);
  if (!number || !(std::abs(*number) <= 4e18))
    throw Error(inQuotes(word) + " is neither a number nor named in the size " + inQuotes(text()));
  return *number;
}

std::string ProblemSize::text() const {
  std::vector<std::string> parts;
  parts.reserve(numbers.size());
  for (const auto& [name, number] : numbers) parts.push_back(name + " " + std::to_string(number));
  return joined(parts, ", ");
}

std::size_t KernelArgument::elements(const ProblemSize& size) const {
  std::size_t count = 1;
  for (const std::string& axis : shape) count *= static_cast<std::size_t>(size.valueOf(axis));
  return count;
}

std::string KernelArgument::declaredType() const {
  return (role == Role::Input ? "const " : "") + std::string(type.name) + (role == Role::Number ? "" : "*");
}

std::string Exercise::parameterList() const {
  std::vector<std::string> parts;
  parts.reserve(arguments.size());
  for (const KernelArgument& argument : arguments)
    parts.push_back(argument.declaredType() + " " + argument.name);
  return joined(parts, ", ");
}

std::string Exercise::signature() const {
  return "__global__ void " + kernel + "(" + parameterList() + ")";
}

Launch Exercise::launchAt(const ProblemSize& size, const LaunchChoice& choice) const {
  const LaunchChoice chosen = choice.over(launch);
  const Dim3 block = chosen.block.value_or(Dim3{256});
  const Dim3 items = chosen.items.value_or(Dim3());
  const auto blocks = [&](std::size_t axis, std::uint64_t perBlock) {
    const auto wanted = axis < covers.size() ? static_cast<std::uint64_t>(size.valueOf(covers[axis])) : 1;
    return static_cast<std::uint32_t>((wanted + perBlock - 1) / perBlock);
  };
  const Dim3 covering{blocks(0, std::uint64_t{block.x} * items.x),
                      blocks(1, std::uint64_t{block.y} * items.y),
                      blocks(2, std::uint64_t{block.z} * items.z)};
  return {chosen.grid.value_or(covering), block, chosen.sharedBytes.value_or(0)};
}

}  // namespace voxelscope
