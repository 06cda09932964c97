#include "app/cli/calls.hpp"
#include "app/python/native/clouds.hpp"
#include "app/python/native/interruptible.hpp"
#include "core/base/text.hpp"

namespace voxelscope::python {
namespace {

using Command = cli::Reply (*)(const cli::Words&, const cli::Given&);

/// What the function raises is no refusal of one setting: it ends the sweep, and reaches the caller as it is.
RowSource rowsFrom(const py::function& function, std::exception_ptr& raised) {
  return [&function, &raised](const CloudPtr& cloud, const NormalsSettings& settings, const Task& task) {
    task.throwIfCancelled();
    const py::gil_scoped_acquire held;
    try {
      return function(HeldCloud{cloud}, settings).cast<HeldCloud>().cloud;
    } catch (const py::error_already_set&) {
      raised = std::current_exception();
      throw Cancelled();
    }
  };
}

py::tuple call(const std::string& name, const cli::Words& words, const std::vector<HeldCloud>& clouds,
               const std::map<std::string, py::buffer>& tensors, const std::optional<HeldCloud>& rows,
               const std::optional<py::function>& function) {
  static const std::map<std::string, Command> kCommands{{"normals", cli::callNormals},
                                                        {"sweep", cli::callSweep},
                                                        {"bev", cli::callBev},
                                                        {"sparse", cli::callSparse}};
  cli::Given given;
  for (const HeldCloud& held : clouds) given.clouds.push_back(held.cloud);
  std::map<std::string, py::buffer_info> buffers;
  for (const auto& [path, tensor] : tensors)
    given.tensors.inMemory[path] = [&buffer = buffers[path] = tensor.request()] { return tensorOf(buffer); };
  if (rows) given.rows = rows->cloud;
  std::exception_ptr raised;
  if (function) given.function = rowsFrom(*function, raised);

  cli::Reply reply;
  try {
    reply = interruptibly([&](const Task& task) {
      given.task = task;
      return kCommands.at(name)(words, given);
    });
  } catch (const Cancelled&) {
    if (raised) std::rethrow_exception(raised);
    throw;
  }
  std::map<std::string, Block> arrays;
  for (const auto& [key, array] : reply.arrays)
    arrays.emplace(
        key, array.whole ? Block::of(array.owner, static_cast<const std::int32_t*>(array.values), array.shape)
                         : Block::of(array.owner, static_cast<const float*>(array.values), array.shape));
  return py::make_tuple(reply.json, printableLines(reply.text), arrays);
}

}  // namespace

void bindCommands(py::module_& module) {
  module.def("call", call);
}

}  // namespace voxelscope::python
