#pragma once

#include "core/normals/orient/consistency_steps.hpp"

#include <bit>
#include <span>

namespace voxelscope::consistency {

/// chooseSigns() for a graph in host memory.
std::vector<float> solveOnHost(const Graph& graph, const Task& task);

/// Runs the steps. `Loops` is a processor:
///
///   T* make<T>(count)               memory that lasts as long as the solver is at work
///   forEach(count, step)
///   total = sumBefore(values, count)   it also writes the total after them
///   sortPairs(keys, values, count, bits)   stable; it points both at the sorted ones
///   TreeView treeOf(voxels, listed, count, spacing)
///   copy(to, from, count)           from or to the host
template <class Loops>
class Solver {
public:
  Solver(Loops& loops, const Task& task) : m_loops(loops), m_task(task) {}

  /// Both are in the processor's memory.
  void run(const Voxel* voxels, std::uint32_t count, float* leanings, float spacing) {
    const FlagVoxels numbered{voxels, leanings, make<std::uint32_t>(count + 1),
                              make<std::uint32_t>(count + 1)};
    m_loops.forEach(count, numbered);
    const std::uint32_t open = m_loops.sumBefore(numbered.nodes, count);
    if (open == 0) return;
    const std::uint32_t members = m_loops.sumBefore(numbered.members, count);
    auto* listed = make<std::uint32_t>(members);
    m_loops.forEach(count, ListFlagged{numbered.members, listed});
    const Graph graph = makeGraph(open, LinkVoxels::kNeighbours);
    m_loops.forEach(members, LinkVoxels{numbered, listed, m_loops.treeOf(voxels, listed, members, spacing),
                                        spacing, graph});
    m_loops.forEach(count, WriteSigns{numbered, solve(graph)});
  }

private:
  /// The last patches are joined one at a time, which is more careful. Those are the choices that flip whole
  /// walls.
  static constexpr std::uint32_t kMostOnHost = 8192;
  static constexpr std::uint32_t kSettlingRounds = 6;

  template <class T>
  T* make(std::size_t count) {
    return m_loops.template make<T>(count);
  }

  Graph makeGraph(std::uint32_t nodes, std::uint32_t width) {
    return {nodes, width, make<float>(nodes), make<Link>(std::size_t{nodes} * width)};
  }

  const float* solve(const Graph& graph) {
    m_task.throwIfCancelled();
    if (graph.nodes <= kMostOnHost) return finishOnHost(graph);
    const ChooseParents trees{graph, make<Link>(graph.nodes), make<std::uint32_t>(graph.nodes + 1)};
    m_loops.forEach(graph.nodes, trees);
    const std::uint32_t count = m_loops.sumBefore(trees.roots, graph.nodes);
    if (count > graph.nodes - graph.nodes / 8) return finishOnHost(graph);

    FindPatches found{trees, make<Link>(graph.nodes), make<std::uint32_t>(graph.nodes),
                      make<std::uint32_t>(graph.nodes)};
    m_loops.forEach(graph.nodes, found);
    m_loops.sortPairs(found.keys, found.members, graph.nodes, static_cast<int>(std::bit_width(count)));
    const Graph coarse = makeGraph(count, MergePatches::kWidth);
    m_loops.forEach(graph.nodes, MergePatches{graph, found.patches, found.keys, found.members, coarse});

    auto* signs = make<float>(graph.nodes);
    auto* spare = make<float>(graph.nodes);
    m_loops.forEach(graph.nodes, InheritSigns{found.patches, solve(coarse), signs});
    for (std::uint32_t round = 0; round < kSettlingRounds; ++round, std::swap(signs, spare))
      m_loops.forEach(graph.nodes, SettleSigns{graph, signs, spare, round});
    return signs;
  }

  const float* finishOnHost(const Graph& graph) {
    std::vector<float> bias(graph.nodes);
    std::vector<Link> links(bias.size() * graph.width);
    m_loops.copy(bias.data(), graph.bias, bias.size());
    m_loops.copy(links.data(), graph.allLinks, links.size());
    auto* signs = make<float>(graph.nodes);
    m_loops.copy(signs, solveOnHost({graph.nodes, graph.width, bias.data(), links.data()}, m_task).data(),
                 graph.nodes);
    return signs;
  }

  Loops& m_loops;
  const Task& m_task;
};

}  // namespace voxelscope::consistency
