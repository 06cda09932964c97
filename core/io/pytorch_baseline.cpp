#include "core/io/pytorch_baseline.hpp"

#include "core/base/python.hpp"
#include "core/base/resources.hpp"
#include "core/base/run_program.hpp"
#include "core/base/text.hpp"
#include "core/io/json_file.hpp"
#include "core/io/mapped_file.hpp"

namespace voxelscope {

PytorchTimes timeInPytorch(const std::string& step, const std::function<void(const TemporaryFolder&)>& save,
                           const Task& task) {
  static const Python python = findPython("torch", "PyTorch", "pip install torch");
  if (!python.unavailable.empty()) throw Declined(python.unavailable);
  const TemporaryFolder folder;
  save(folder);
  const auto end = runToEnd(
      {python.program, "-W", "ignore", resourceFolder() / "baselines" / "pytorch.py", step, folder / ""},
      task);
  if (!end) throw Declined("there is no " + python.program);
  if (!end->succeeded) throw Error(printable(split(trimmed(end->output), '\n').back()));

  const auto json = parseUsersJson(MappedFile(folder / "times.json").bytes());
  PytorchTimes times{
      json.at("version").get<std::string>(), {}, json.at("differences").get<std::vector<double>>()};
  for (const auto& item : json.at("ms").items())
    times.ms.emplace_back(item.key(), item.value().get<std::vector<double>>());
  return times;
}

}  // namespace voxelscope
