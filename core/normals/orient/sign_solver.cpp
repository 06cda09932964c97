#include "core/normals/orient/sign_solver.hpp"

#include "core/base/parallel.hpp"

#include <cmath>
#include <numeric>
#include <span>

namespace voxelscope {
namespace {

struct Neighbour {
  std::uint32_t node;
  float weight;
};

/// Each node with its neighbours, in which repeated links have been added up.
class Graph {
public:
  Graph(std::vector<float> biases, const std::vector<SignLink>& links)
      : bias(std::move(biases)), m_starts(bias.size() + 1), m_neighbours(2 * links.size()) {
    for (const SignLink& link : links) {
      ++m_starts[link.a + 1];
      ++m_starts[link.b + 1];
    }
    std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
    m_ends.assign(m_starts.begin(), m_starts.end() - 1);
    for (const SignLink& link : links) {
      m_neighbours[m_ends[link.a]++] = {link.b, link.weight};
      m_neighbours[m_ends[link.b]++] = {link.a, link.weight};
    }
    parallelForItems(
        size(), [this](std::size_t node) { addUpRepeats(node); }, 2048);
  }

  std::uint32_t size() const { return bias.size(); }
  std::span<const Neighbour> around(std::uint32_t node) const {
    return {m_neighbours.data() + m_starts[node], m_neighbours.data() + m_ends[node]};
  }

  std::vector<float> bias;

private:
  void addUpRepeats(std::size_t node) {
    Neighbour* const first = m_neighbours.data() + m_starts[node];
    Neighbour* const last = m_neighbours.data() + m_ends[node];
    std::sort(first, last, [](Neighbour a, Neighbour b) { return a.node < b.node; });
    Neighbour* kept = first;
    for (const Neighbour* next = first; next != last; ++next) {
      if (kept != first && kept[-1].node == next->node) {
        kept[-1].weight += next->weight;
      } else {
        *kept++ = *next;
      }
    }
    m_ends[node] = kept - m_neighbours.data();
  }

  std::vector<std::size_t> m_starts;
  std::vector<std::size_t> m_ends;
  std::vector<Neighbour> m_neighbours;
};

/// A node's patch, and its sign against that patch's.
struct Member {
  std::uint32_t patch;
  std::int8_t sign;
};

/// Joins each node to the neighbour that gains most. A patch is named by one of its nodes.
class Patches {
public:
  explicit Patches(const Graph& graph) : m_members(graph.size()), m_bias(graph.bias) {
    for (std::uint32_t node = 0; node < graph.size(); ++node) m_members[node] = {node, 1};
    for (std::uint32_t node = 0; node < graph.size(); ++node) {
      const auto gain = [&](Neighbour other) {
        return gainOf(other.weight, graph.bias[node], graph.bias[other.node]);
      };
      if (!graph.around(node).empty()) join(node, std::ranges::max(graph.around(node), {}, gain));
    }
  }

  Member of(std::uint32_t node) {
    Member found{node, 1};
    while (m_members[found.patch].patch != found.patch) {
      Member& step = m_members[found.patch];
      const Member next = m_members[step.patch];
      step = {next.patch, static_cast<std::int8_t>(step.sign * next.sign)};
      found = {step.patch, static_cast<std::int8_t>(found.sign * step.sign)};
    }
    return found;
  }

  float biasOf(std::uint32_t patch) const { return m_bias[patch]; }

private:
  void join(std::uint32_t node, Neighbour other) {
    const Member a = of(node);
    const Member b = of(other.node);
    const float weight = other.weight * a.sign * b.sign;
    if (a.patch == b.patch || !(gainOf(weight, m_bias[a.patch], m_bias[b.patch]) > 0)) return;
    const std::int8_t sign = weight > 0 ? 1 : -1;
    m_members[a.patch] = {b.patch, sign};
    m_bias[b.patch] += sign * m_bias[a.patch];
  }

  std::vector<Member> m_members;
  std::vector<float> m_bias;
};

/// The graph of the patches, and each node's place in it.
Graph coarsen(const Graph& graph, std::vector<Member>& members) {
  Patches patches(graph);
  std::vector<float> bias;
  std::vector<std::uint32_t> numbers(graph.size());
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    if (patches.of(node).patch != node) continue;
    numbers[node] = bias.size();
    bias.push_back(patches.biasOf(node));
  }
  members.resize(graph.size());
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    const Member member = patches.of(node);
    members[node] = {numbers[member.patch], member.sign};
  }

  std::vector<SignLink> links;
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    for (const Neighbour other : graph.around(node)) {
      const Member a = members[node];
      const Member b = members[other.node];
      if (a.patch < b.patch) links.push_back({a.patch, b.patch, other.weight * a.sign * b.sign});
    }
  }
  return {std::move(bias), links};
}

/// Flips each node whose bias and neighbours are against it.
void settle(const Graph& graph, std::vector<std::int8_t>& signs) {
  constexpr int kMostRounds = 4;
  bool changed = true;
  for (int round = 0; round < kMostRounds && changed; ++round) {
    changed = false;
    for (std::uint32_t node = 0; node < graph.size(); ++node) {
      float pull = graph.bias[node];
      for (const Neighbour other : graph.around(node)) pull += other.weight * signs[other.node];
      if (!(pull * signs[node] < 0)) continue;
      signs[node] = static_cast<std::int8_t>(-signs[node]);
      changed = true;
    }
  }
}

std::vector<std::int8_t> solve(const Graph& graph, int levelsLeft, const Task& task) {
  task.throwIfCancelled();
  std::vector<std::int8_t> signs(graph.size());
  std::vector<Member> members;
  const Graph coarse = coarsen(graph, members);
  if (coarse.size() == graph.size() || levelsLeft == 0) {
    std::ranges::transform(graph.bias, signs.begin(), [](float bias) { return bias < 0 ? -1 : 1; });
  } else {
    const std::vector<std::int8_t> ofPatches = solve(coarse, levelsLeft - 1, task);
    std::ranges::transform(members, signs.begin(),
                           [&](Member member) { return member.sign * ofPatches[member.patch]; });
  }
  settle(graph, signs);
  return signs;
}

}  // namespace

std::vector<std::int8_t> chooseSigns(std::vector<float> bias, std::vector<SignLink> links, const Task& task) {
  // A level halves the nodes that can still be joined, unless their biases conflict.
  constexpr int kMostLevels = 40;
  const Graph graph(std::move(bias), links);
  links = {};
  return solve(graph, kMostLevels, task);
}

}  // namespace voxelscope
