#include "app/cli/options.hpp"

#include "core/base/text.hpp"
#include "core/normals/parameters.hpp"
#include "core/normals/report/command.hpp"
#include "kernels/gpu.hpp"

#include <fmt/core.h>

namespace voxelscope::cli {

void SettingsOptions::addTo(CLI::App& command, Role role) {
  m_role = role;
  const std::string group =
      role == Role::SideB ? "Side B's settings, where they differ from A's" : "Settings";
  const auto add = [&](std::string_view flag, auto& target, const std::string& help,
                       const std::string& type) {
    if (role != Role::SideB)
      return command.add_option(std::string(flag), target, help)->type_name(type)->group(group);
    return command.add_option(flagForB(flag), target)->type_name(type)->group(group);
  };
  if (role == Role::Sweep) {
    const auto take = [this](const std::vector<std::string>& keys) {
      for (const std::string& key : keys) {
        if (std::ranges::count(m_methods, parseMethod(key)) == 0) m_methods.push_back(parseMethod(key));
      }
    };
    command
        .add_option_function<std::vector<std::string>>("--method", take,
                                                       "One method or several, as in radius,knn,auto")
        ->delimiter(',')
        ->type_name("NAME,...")
        ->group(group);
    m_choices.addTo(command, std::tuple(kOrientParameter), group);
  } else {
    m_choices.addTo(command, kNormalsChoices, group, role == Role::SideB ? flagForB : nullptr);
  }
  for (std::size_t i = 0; i < kNormalsParameters.size(); ++i) {
    const NormalsParameter& parameter = kNormalsParameters[i];
    CLI::Option* option =
        add(parameter.flag, m_values[i], std::string(parameter.help), parameter.unit == "m" ? "LENGTH" : "N");
    if (role == Role::Sweep) {
      option->delimiter(',');
    } else {
      option->expected(1)->allow_extra_args(false);
    }
  }
  if (role == Role::SideB) return;
  CLI::Option* orient = command.get_option(std::string(kOrientParameter.flag));
  std::string orientations = orient->get_description() + "\n";
  for (const NamedOrientation& named : kNamedOrientations)
    orientations += fmt::format("{}: {}\n", named.key, named.help);
  orient->description(orientations + "An axis such as +z, or a point X,Y,Z: that one");
}

void SettingsOptions::check() const {
  for (const NormalsParameter& parameter : kNormalsParameters) {
    for (const double value : values(parameter)) parameter.validate(value);
  }
}

void SettingsOptions::requireUsedBy(const std::vector<Method>& methods) const {
  for (const NormalsParameter& parameter : kNormalsParameters) {
    if (values(parameter).empty() ||
        std::ranges::any_of(methods, [&](Method method) { return uses(method, parameter); }))
      continue;
    std::vector<std::string> users;
    for (const MethodInfo& info : kMethods) {
      if (uses(info.value, parameter)) users.emplace_back(info.key);
    }
    const auto flag = [this](std::string_view plain) {
      return m_role == Role::SideB ? flagForB(plain) : std::string(plain);
    };
    throw UsageError(
        fmt::format("{} needs {} {}", flag(parameter.flag), flag("--method"), joined(users, " or ")));
  }
}

bool SettingsOptions::any() const {
  return choosesFit() || !std::ranges::all_of(m_values, &std::vector<double>::empty);
}

const std::vector<double>& SettingsOptions::values(const NormalsParameter& parameter) const {
  return m_values.at(std::ranges::find(kNormalsParameters, parameter) - kNormalsParameters.begin());
}

NormalsSettings SettingsOptions::over(NormalsSettings base) const {
  base = m_choices.over(base);
  if (!m_methods.empty()) base.method = m_methods.front();
  for (const NormalsParameter& parameter : kNormalsParameters) {
    if (!values(parameter).empty()) base.*parameter.member = values(parameter)[values(parameter).size() / 2];
  }
  return base;
}

NormalsSettings SettingsOptions::overSuggested(const Input& input) const {
  NormalsSettings settings = over(suggestSettings(input));
  const bool hasVoxel = !values(kVoxelParameter).empty();
  const bool hasRadius = !values(kRadiusParameter).empty();
  if (hasVoxel && !hasRadius && settings.voxel > 0) settings.radius = settingsForVoxel(settings.voxel).radius;
  if (hasRadius && !hasVoxel) settings.voxel = settingsForRadius(settings.radius).voxel;
  return settings;
}

void addFilterOptions(CLI::App& command, PointFilter& filter) {
  const auto add = [&](const char* flag, const char* form, const char* help,
                       const std::function<void(const std::string&)>& take) {
    return command.add_option(flag, CLI::callback_t(), help)
        ->each(take)
        ->type_name(form)
        ->group("Which points are computed; the rest are counted");
  };
  add("--keep-class", "CLASS,...", "LAS classes by code or name, as in 2,6 or ground,building",
      [&filter](const std::string& text) {
        std::ranges::copy(parseClasses(text), std::back_inserter(filter.classes));
      })
      ->take_all();
  add("--keep-range", "FIELD=MIN:MAX",
      "A field's range, with either end left open if you like; it may be repeated",
      [&filter](const std::string& text) {
        std::ranges::copy(parseRanges(text), std::back_inserter(filter.ranges));
      })
      ->take_all();
  add("--keep-box", "BOX", "XMIN,YMIN,ZMIN,XMAX,YMAX,ZMAX",
      [&filter](const std::string& text) { filter.box = parseBox(text); });
}

void TimingOptions::addTo(CLI::App& command) {
  command
      .add_option(
          "--warmup", repetition.warmup,
          repetition.warmup
              ? fmt::format("Untimed runs before each pass; by default {}", *repetition.warmup)
              : fmt::format("Untimed runs before each pass; by default up to {}", Repetition::kWarmups))
      ->check(CLI::Range(0, 1'000'000))
      ->group("Timing");
  command
      .add_option("--iterations", repetition.iterations,
                  fmt::format("Timed runs in each pass; by default up to {}, as time allows",
                              Repetition::kMostIterations))
      ->check(CLI::Range(1, 1'000'000))
      ->group("Timing");
  command.add_option("--threads", threads, "For the CPU backends that use several; by default all")
      ->check(CLI::Range(1, 256))
      ->group("Timing");
  command
      .add_option_function<int>(
          "--gpu-memory", [](int megabytes) { limitGpuMemory(std::size_t{1'000'000} * megabytes); },
          "The most for buffers on the GPU; cuda then computes normals in tiles if it must")
      ->check(CLI::Range(1, 10'000'000))
      ->type_name("MB")
      ->group("Timing");
  addGpuOption(command)->group("Timing");
}

CLI::Option* addGpuOption(CLI::App& command) {
  return command
      .add_option_function<int>("--gpu", chooseGpu, "The card to use, from 0 as nvidia-smi lists them")
      ->check(CLI::Range(0, 1023))
      ->type_name("N");
}

CLI::Option* addLimit(CLI::App& command, const std::string& flag, std::optional<double>& limit,
                      const std::string& help, const std::string& form) {
  const auto take = [flag, &limit](double value) {
    if (!(value >= 0)) throw UsageError(flag + ": a limit of the gate must be zero or more");
    limit = value;
  };
  return command.add_option_function<double>(flag, take, help)->type_name(form)->group(kGateGroup);
}

Input openFor(const std::vector<std::string>& names, bool gpu, const ImportChoices& import,
              const PointFilter& filter, PointTable* table, const Given& given) {
  if (!given.clouds.empty()) return withFilter(inputOf(given.clouds[0], 0), filter);
  return withFilter(openInput(names, {.memory = gpu ? fastestHostMemory() : std::pmr::new_delete_resource(),
                                      .task = given.task,
                                      .import = import,
                                      .table = table}),
                    filter);
}

}  // namespace voxelscope::cli
