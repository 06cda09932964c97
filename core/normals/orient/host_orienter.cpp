#include "core/geometry/point_tree.hpp"
#include "core/normals/orient/consistency.hpp"
#include "core/normals/orient/orienter.hpp"
#include "core/normals/orient/sight_lines.hpp"

#include <deque>

namespace voxelscope {
namespace {

/// See consistency::Solver.
class HostLoops {
public:
  explicit HostLoops(const Task& task) : m_task(task) {}

  template <class T>
  T* make(std::size_t count) {
    return reinterpret_cast<T*>(m_memory.emplace_back(count * sizeof(T) / sizeof(std::uint64_t) + 1).data());
  }

  template <class Step>
  void forEach(std::uint32_t count, const Step& step) const {
    Chunks::ofSize(count, 1024).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
      m_task.throwIfCancelled();
      for (std::size_t i = begin; i < end; ++i) step(static_cast<std::uint32_t>(i));
    });
  }

  static std::uint32_t sumBefore(std::uint32_t* values, std::uint32_t count) {
    values[count] = 0;
    std::exclusive_scan(values, values + count + 1, values, 0U);
    return values[count];
  }

  void sortPairs(std::uint32_t*& keys, std::uint32_t*& values, std::uint32_t count, int bits) {
    std::vector<std::uint32_t> places((std::size_t{1} << bits) + 1);
    for (const std::uint32_t key : std::span(keys, count)) ++places[key];
    sumBefore(places.data(), 1U << bits);
    const std::uint32_t* oldKeys = std::exchange(keys, make<std::uint32_t>(count));
    const std::uint32_t* oldValues = std::exchange(values, make<std::uint32_t>(count));
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t place = places[oldKeys[i]]++;
      std::tie(keys[place], values[place]) = std::pair(oldKeys[i], oldValues[i]);
    }
  }

  TreeView treeOf(const Voxel* voxels, const std::uint32_t* listed, std::uint32_t count, float spacing) {
    m_tree.build(
        count, [=](std::size_t i) { return voxels[listed[i]].centroid; }, spacing);
    return m_tree.view();
  }

  template <class T>
  static void copy(T* to, const T* from, std::size_t count) {
    std::copy_n(from, count, to);
  }

private:
  const Task& m_task;
  std::deque<Buffer<std::uint64_t>> m_memory;
  PointTree m_tree;
};

class HostOrienter final : public Orienter {
public:
  void take(std::span<const Voxel> voxels) override { m_voxels = voxels; }

  Leanings leaningsBySight(const SightRule& rule, std::span<const Vec3f> directions,
                           const Task& task) override {
    std::vector<SightVotes> votes(m_voxels.size());
    SightLines lines(m_voxels, rule.spacing);
    for (const Vec3f direction : directions) {
      task.throwIfCancelled();
      lines.lookAlong(direction);
      const auto vote = [&](std::uint32_t voxel, Sight sight) {
        rule.add(votes[voxel], sight, dot(m_voxels[voxel].normal, direction));
      };
      parallelForItems(
          lines.columns(), [&](std::size_t column) { lines.forEachSight(column, vote); }, 512);
    }
    Leanings leanings(m_voxels.size());
    parallelForItems(leanings.size(),
                     [&](std::size_t i) { leanings[i] = rule.leaningOf(votes[i], m_voxels[i]); });
    return leanings;
  }

  void makeConsistent(Leanings& leanings, float spacing, const Task& task) override {
    HostLoops loops(task);
    consistency::Solver(loops, task).run(m_voxels.data(), m_voxels.size(), leanings.data(), spacing);
  }

private:
  std::span<const Voxel> m_voxels;
};

}  // namespace

std::vector<float> consistency::solveOnHost(const Graph& graph, const Task& task) {
  // Many patches may stand alone, as in foliage, and their biases decide them.
  std::vector<std::uint32_t> numbers(graph.nodes + 1);
  std::vector<SignLink> links;
  for (std::uint32_t node = 0; node < graph.nodes; ++node) {
    // Most pairs are linked from both ends.
    graph.forEachLink(node, [&](Link link) {
      links.push_back({node, link.node, link.weight / 2});
      numbers[node] = numbers[link.node] = 1;
    });
  }
  std::vector<float> bias(HostLoops::sumBefore(numbers.data(), graph.nodes));
  const auto isLinked = [&](std::uint32_t node) { return numbers[node + 1] > numbers[node]; };
  for (std::uint32_t node = 0; node < graph.nodes; ++node) {
    if (isLinked(node)) bias[numbers[node]] = graph.bias[node];
  }
  for (SignLink& link : links) link = {numbers[link.a], numbers[link.b], link.weight};
  const std::vector<std::int8_t> chosen = chooseSigns(std::move(bias), std::move(links), task);
  std::vector<float> signs(graph.nodes);
  for (std::uint32_t node = 0; node < graph.nodes; ++node)
    signs[node] = (isLinked(node) ? chosen[numbers[node]] < 0 : graph.bias[node] < 0) ? -1 : 1;
  return signs;
}

std::unique_ptr<Orienter> makeHostOrienter() {
  return std::make_unique<HostOrienter>();
}

}  // namespace voxelscope
