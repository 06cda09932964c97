#include "core/sparse/schedule.hpp"

#include "core/base/error.hpp"

#include <set>

namespace voxelscope {
namespace {

/// Takes in what step `next` does, if that can be done to a row before it is stored.
bool absorb(Operation& operation, LayerType type, std::size_t next) {
  if (operation.rectifies) return false;
  if (type == LayerType::BatchNorm && !operation.norm) {
    operation.norm = next;
  } else if (type == LayerType::Relu) {
    operation.rectifies = true;
  } else {
    return false;
  }
  operation.last = next;
  return true;
}

}  // namespace

std::vector<Operation> scheduleOf(const SparseJob& job, Watched watched) {
  const std::vector<SparseStep>& steps = job.steps;
  std::vector<std::size_t> lastReader(steps.size() + 1);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (const std::size_t value : steps[i].operands()) lastReader[value] = i;
  }
  std::vector<std::size_t> bufferOf(steps.size() + 1);
  std::vector<std::size_t> valueIn{0};
  std::vector<Operation> schedule;
  for (std::size_t i = 0; i < steps.size(); i = schedule.back().last + 1) {
    Operation& operation = schedule.emplace_back(
        Operation{i, i, {}, false, bufferOf[steps[i].from], bufferOf[steps[i].operands().back()], 0});
    absorb(operation, steps[i].type, i);
    for (std::size_t next = i + 1;
         watched == Watched::Result && steps[i].type != LayerType::MaxPool && next < steps.size(); ++next) {
      if (steps[next].from != next || lastReader[next] != next || !absorb(operation, steps[next].type, next))
        break;
    }
    const auto isSpent = [&](std::size_t value) {
      return watched != Watched::ForBackward && lastReader[value] < i;
    };
    operation.out = bufferOf[operation.last + 1] = std::ranges::find_if(valueIn, isSpent) - valueIn.begin();
    valueIn.resize(std::max(valueIn.size(), operation.out + 1));
    valueIn[operation.out] = operation.last + 1;
  }
  return schedule;
}

std::vector<Reversal> reversalsOf(const SparseJob& job) {
  std::set<std::size_t> reached{job.steps.size()};
  std::set<std::size_t> books;
  std::vector<Reversal> reversals;
  for (std::size_t i = job.steps.size(); i-- > 0;) {
    const SparseStep& step = job.steps[i];
    if (reached.contains(i + 1))
      reversals.push_back({i, hasTaps(step.type) && books.insert(step.book).second,
                           !reached.insert(step.from).second,
                           joinsTwo(step.type) && !reached.insert(step.other).second});
  }
  return reversals;
}

void requireChain(const SparseJob& job) {
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    const SparseStep& step = job.steps[i];
    if (step.from != i || namesOther(step.type) || step.type == LayerType::Reduce)
      throw Declined("it runs only nets without branches, and so not " + layerName(i, step) +
                     ". Use cuda, cuda-fp16, cpu or reference");
  }
}

}  // namespace voxelscope
