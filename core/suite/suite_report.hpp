#pragma once

#include "core/suite/changes.hpp"

namespace voxelscope {

std::string workloadText(const WorkloadResult& workload);
/// Empty if no target was measured.
std::string targetsText(const SuiteReport& report);
std::vector<std::string> faultsOf(const SuiteReport& report);

std::string workloadNamesJson(const std::vector<std::string>& names);
std::string suiteJson(const SuiteReport& report);
/// The reverse, as far as comparing needs. Throws Error naming the file and the cause.
SuiteReport readSuiteJson(const std::string& path);

std::string changesText(const SuiteChanges& found);
std::string changesJson(const SuiteChanges& found);

}  // namespace voxelscope
