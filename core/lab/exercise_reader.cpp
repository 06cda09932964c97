#include "core/io/yaml_file.hpp"
#include "core/lab/exercise.hpp"

#include <algorithm>
#include <cmath>

namespace voxelscope {
namespace {

using enum LabScalar;
using Role = KernelArgument::Role;
using Fill = KernelArgument::Fill;

constexpr double kMostCheckedBytes = 4e6;
constexpr double kMostTimedBytes = 1e9;
constexpr std::size_t kMostListed = 32;

constexpr auto kTypes = std::to_array<ValueType>({{"unsigned char", Byte},
                                                  {"uchar2", Byte, 2},
                                                  {"uchar3", Byte, 3},
                                                  {"uchar4", Byte, 4},
                                                  {"int", Int},
                                                  {"int2", Int, 2},
                                                  {"int3", Int, 3},
                                                  {"int4", Int, 4},
                                                  {"unsigned int", Unsigned},
                                                  {"unsigned", Unsigned},
                                                  {"long long", Long},
                                                  {"unsigned long long", UnsignedLong},
                                                  {"float", Float},
                                                  {"float2", Float, 2},
                                                  {"float3", Float, 3},
                                                  {"float4", Float, 4},
                                                  {"double", Double}});

[[noreturn]] void refuse(const YAML::Node& node, const std::string& cause) {
  throw Error((node.Mark().is_null() ? "" : "line " + std::to_string(node.Mark().line + 1) + ": ") + cause);
}

std::string wordOf(const YAML::Node& node) {
  if (!node.IsScalar()) refuse(node, "a single word or number belongs here");
  return std::string(trimmed(node.Scalar()));
}

/// A list, or one word that stands for a list of one.
std::vector<std::string> wordsOf(const YAML::Node& node) {
  if (!node.IsSequence()) return {wordOf(node)};
  std::vector<std::string> words;
  for (const auto& entry : node) words.push_back(wordOf(entry));
  return words;
}

double numberOf(const YAML::Node& node) {
  const std::optional<double> number = parseNumber(wordOf(node));
  if (!number || !(*number >= 0 && *number <= INT32_MAX))
    refuse(node, inQuotes(wordOf(node)) + " is not a number from 0");
  return *number;
}

std::string identifierOf(const YAML::Node& node) {
  std::string name = wordOf(node);
  const auto isLetter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
      !std::ranges::all_of(name, isLetter))
    refuse(node, inQuotes(name) + " is not a name that C++ allows");
  return name;
}

/// The keys of a map, in any letter case. A key that is not among `known` is a mistake.
class Keys {
public:
  Keys(const YAML::Node& node, const std::vector<std::string>& known) : m_node(node) {
    if (!node.IsMap()) refuse(node, "keys such as " + known.front() + " belong here");
    for (const auto& entry : node) {
      const std::string key = lowerCase(wordOf(entry.first));
      if (std::ranges::count(known, key) == 0)
        refuse(entry.first, inQuotes(key) + " is not one of " + listed(known, "or"));
      if (!m_values.emplace(key, entry.second).second) refuse(entry.first, key + " is given twice");
    }
  }

  bool has(const std::string& key) const { return m_values.contains(key); }
  const YAML::Node& operator[](const std::string& key) const {
    if (!has(key)) refuse(m_node, key + " is missing");
    return m_values.at(key);
  }
  const YAML::Node& list(const std::string& key) const {
    const YAML::Node& node = (*this)[key];
    if (!node.IsSequence() || node.size() == 0 || node.size() > kMostListed)
      refuse(node, key + " is a list of 1 to " + std::to_string(kMostListed) + " entries");
    return node;
  }

private:
  YAML::Node m_node;
  std::map<std::string, YAML::Node> m_values;
};

ValueType typeOf(const YAML::Node& node) {
  std::vector<std::string> names;
  for (const ValueType& type : kTypes) {
    if (type.name == lowerCase(wordOf(node))) return type;
    names.emplace_back(type.name);
  }
  refuse(node, "the type " + inQuotes(wordOf(node)) + " is not one of " + listed(names, "or"));
}

void takeFill(KernelArgument& argument, const Keys& keys) {
  const std::map<std::string, Fill> fills =
      argument.role == Role::Output
          ? std::map<std::string, Fill>{{"zeros", Fill::Zeros}, {"garbage", Fill::Garbage}}
          : std::map<std::string, Fill>{
                {"random", Fill::Random}, {"picture", Fill::Picture}, {"ends", Fill::Ends}};
  argument.fill = argument.role == Role::Output ? Fill::Garbage : Fill::Random;
  if (keys.has("fill")) {
    const auto fill = fills.find(lowerCase(wordOf(keys["fill"])));
    if (fill == fills.end())
      refuse(keys["fill"],
             "an input is filled with random, picture or ends, and an output with zeros or garbage");
    argument.fill = fill->second;
  }
  if (!keys.has("range")) return;
  const std::vector<std::string> range = wordsOf(keys["range"]);
  if (range.size() != 2) refuse(keys["range"], "a range has two ends, as in [0, 100]");
  argument.low = range[0];
  argument.high = range[1];
}

KernelArgument argumentOf(const YAML::Node& node) {
  const Keys keys(node, {"input", "output", "number", "type", "shape", "fill", "range", "value"});
  const std::array roles{"number", "input", "output"};
  const auto isGiven = [&](const char* key) { return keys.has(key); };
  if (std::ranges::count_if(roles, isGiven) != 1)
    refuse(node, "an argument is named by one of input, output and number");
  const auto* role = std::ranges::find_if(roles, isGiven);
  KernelArgument argument{identifierOf(keys[*role]), typeOf(keys["type"]),
                          static_cast<Role>(role - roles.begin())};
  if (argument.role == Role::Number) {
    if (argument.type.components > 1) refuse(node, "a number cannot be of a vector type");
    argument.value = keys.has("value") ? wordOf(keys["value"]) : argument.name;
    return argument;
  }
  argument.shape = wordsOf(keys["shape"]);
  if (argument.type.scalar == Byte) argument.high = "256";
  takeFill(argument, keys);
  return argument;
}

double extentOf(const std::string& word, const ProblemSize& size) {
  const double extent = size.valueOf(word);
  if (extent < 1 || extent > INT32_MAX || extent != std::floor(extent))
    throw Error(inQuotes(word) + " must be a whole number from 1");
  return extent;
}

void checkSize(const Exercise& exercise, const ProblemSize& size, double mostBytes) {
  double total = 0;
  for (const KernelArgument& argument : exercise.arguments) {
    if (argument.role == Role::Number) size.valueOf(argument.value);
    if (!(size.valueOf(argument.low) < size.valueOf(argument.high)))
      throw Error("the range of " + argument.name + " is empty");
    auto bytes = static_cast<double>(argument.type.bytes());
    for (const std::string& axis : argument.shape) bytes *= extentOf(axis, size);
    total += bytes;
  }
  for (const std::string& axis : exercise.covers) extentOf(axis, size);
  if (total > mostBytes)
    throw Error("the arrays of this size are over the limit of " +
                formatBytes(static_cast<std::size_t>(mostBytes)));
}

ProblemSize sizeOf(const YAML::Node& node, const Exercise& exercise, double mostBytes) {
  if (!node.IsMap()) refuse(node, "a size is written as in {width: 97, height: 61}");
  ProblemSize size;
  for (const auto& entry : node) {
    const double number = numberOf(entry.second);
    if (number != std::floor(number)) refuse(entry.second, "a size is a whole number");
    size.numbers.emplace_back(identifierOf(entry.first), static_cast<std::uint32_t>(number));
  }
  const std::string refusal = refusalOf([&] { checkSize(exercise, size, mostBytes); });
  if (!refusal.empty()) refuse(node, refusal);
  return size;
}

LabGoals goalsOf(const YAML::Node& node) {
  const Keys keys(node, {"sector_use", "bank_conflicts", "reads_per_value"});
  const auto goal = [&](const char* key) {
    return keys.has(key) ? std::optional(numberOf(keys[key])) : std::nullopt;
  };
  return {goal("sector_use"), goal("bank_conflicts"), goal("reads_per_value")};
}

void takeDescription(Exercise& exercise, const YAML::Node& root) {
  constexpr std::uint32_t kUsualSharedBytes = 8192;
  const Keys keys(
      root, {"kernel", "arguments", "block", "covers", "shared", "sizes", "timed", "tolerance", "goals"});
  exercise.kernel = identifierOf(keys["kernel"]);
  for (const auto& node : keys.list("arguments")) exercise.arguments.push_back(argumentOf(node));
  if (std::ranges::count(exercise.arguments, Role::Output, &KernelArgument::role) == 0)
    refuse(keys["arguments"], "no argument is an output");
  exercise.launch.block = parseDim3(joined(wordsOf(keys["block"]), " "), "the block");
  exercise.launch.sharedBytes =
      keys.has("shared") ? static_cast<std::uint32_t>(numberOf(keys["shared"])) : kUsualSharedBytes;
  exercise.launch.validate();
  exercise.covers = wordsOf(keys["covers"]);
  if (exercise.covers.empty() || exercise.covers.size() > 3)
    refuse(keys["covers"], "a grid covers one to three axes");
  for (const auto& node : keys.list("sizes"))
    exercise.sizes.push_back(sizeOf(node, exercise, kMostCheckedBytes));
  exercise.timedSize =
      keys.has("timed") ? sizeOf(keys["timed"], exercise, kMostTimedBytes) : exercise.sizes[0];
  if (keys.has("tolerance")) exercise.tolerance = numberOf(keys["tolerance"]);
  if (keys.has("goals")) exercise.goals = goalsOf(keys["goals"]);
}

/// `# ` gives the title, and each `## Hint` starts a hint.
void takeTask(Exercise& exercise, std::string_view markdown) {
  bool fenced = false;
  for (const std::string_view line : split(markdown, '\n')) {
    const std::string_view bare = trimmed(line);
    if (bare.starts_with("```")) fenced = !fenced;
    if (!fenced && exercise.title.empty() && bare.starts_with("# ")) {
      exercise.title = trimmed(bare.substr(2));
    } else if (!fenced && lowerCase(bare).starts_with("## hint")) {
      exercise.hints.emplace_back();
    } else {
      (exercise.hints.empty() ? exercise.task : exercise.hints.back()).append(line).append("\n");
    }
  }
  if (exercise.title.empty()) exercise.title = exercise.name;
}

}  // namespace

Exercise parseExercise(const std::string& name, ExerciseFiles files) {
  for (const std::string file : kExerciseFiles) {
    if (!files.contains(file) && file != "tuned.cu") throw Error("it has no " + file);
  }
  Exercise exercise{name, std::move(files)};
  takeTask(exercise, exercise.files.at("task.md"));
  const std::string refusal = refusalOf([&] {
    parseYaml(exercise.files.at("exercise.yaml"),
              [&](const YAML::Node& root) { takeDescription(exercise, root); });
  });
  if (!refusal.empty()) throw Error("exercise.yaml: " + refusal);
  return exercise;
}

}  // namespace voxelscope
