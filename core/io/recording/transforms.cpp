#include "core/io/recording/transforms.hpp"

#include "core/base/text.hpp"
#include "core/io/pose_values.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

constexpr Nanoseconds kMillisecond = 1'000'000;
/// How far either side of a moment to look, try by try. The first takes static transforms alone.
constexpr std::array kReaches{Nanoseconds{0}, 150 * kMillisecond, 1200 * kMillisecond, 5000 * kMillisecond};
/// A transform still counts this long before its first message or after its last.
constexpr Nanoseconds kMostStale = 150 * kMillisecond;
/// Stamps that are farther apart than this are of two clocks.
constexpr Nanoseconds kOtherClock = 60'000 * kMillisecond;

bool isStatic(const Topic& topic) {
  return topic.name.ends_with("_static");
}

}  // namespace

std::vector<TransformTree::Link> TransformTree::decode(const Message& message) {
  MessageReader reader(message);
  std::vector<Link> links;
  for (auto left = reader.get<std::uint32_t>(); left > 0; --left) {
    const MessageHeader header = reader.header();
    std::string child = reader.frameName();
    // As tf itself does, this passes over a transform that is not one.
    if (const auto pose = poseOfQuaternion(reader.doubles(7)))
      links.push_back({std::move(child), header.frame, {message.logged, header.stamp}, *pose});
  }
  return links;
}

const std::map<std::string, TransformTree::Link>& TransformTree::staticLinks() const {
  if (m_static) return *m_static;
  // Some recorders repeat them all through the recording. Reading every one would read all of that.
  constexpr std::size_t kMostRead = 200;
  std::map<std::string, Link> links;
  for (const Topic& topic : m_recording->topics()) {
    if (topic.kind != TopicKind::Transforms || !isStatic(topic)) continue;
    for (std::size_t i = 0; i < std::min(topic.messages, kMostRead); ++i) {
      for (const Link& link : decode(m_recording->read(topic, i))) links.insert_or_assign(link.child, link);
    }
  }
  return m_static.emplace(std::move(links));
}

TransformTree::Links TransformTree::linksAround(Nanoseconds logged, Nanoseconds reach) const {
  std::erase_if(m_recent, [&](const auto& entry) {
    return entry.second.empty() || std::abs(entry.second[0].moment.logged - logged) > kReaches.back();
  });
  Links links;
  for (const Topic& topic : m_recording->topics()) {
    if (topic.kind != TopicKind::Transforms || isStatic(topic) || reach == 0) continue;
    const std::size_t end = m_recording->firstFrom(topic, logged + reach);
    for (std::size_t i = m_recording->firstFrom(topic, logged - reach); i < end; ++i) {
      auto known = m_recent.find({&topic, i});
      if (known == m_recent.end())
        known = m_recent.emplace(std::pair(&topic, i), decode(m_recording->read(topic, i))).first;
      for (const Link& link : known->second) links[link.child].push_back(link);
    }
  }
  return links;
}

std::optional<Pose> TransformTree::poseAt(std::vector<Link> links, Moment moment, bool lastTry) {
  const auto clock =
      std::abs(links[0].moment.stamp - moment.stamp) < kOtherClock ? &Moment::stamp : &Moment::logged;
  const auto timeOf = [clock](const Link& link) { return link.moment.*clock; };
  const Nanoseconds time = moment.*clock;
  std::ranges::stable_sort(links, {}, timeOf);

  const auto after = std::ranges::lower_bound(links, time, {}, timeOf);
  if (after != links.end() && timeOf(*after) == time) return after->toParent;
  if (after != links.end() && after != links.begin()) {
    const Link& before = *std::prev(after);
    return poseBetween(
        before.toParent, after->toParent,
        static_cast<double>(time - timeOf(before)) / static_cast<double>(timeOf(*after) - timeOf(before)));
  }
  // ROS 1 repeats a static transform on /tf, and stamps it in the future.
  const Link& nearest = after == links.end() ? links.back() : links.front();
  const bool still =
      std::ranges::all_of(links, [&](const Link& link) { return link.toParent == nearest.toParent; });
  if (lastTry ? still || std::abs(timeOf(nearest) - time) <= kMostStale : still && links.size() > 2)
    return nearest.toParent;
  return std::nullopt;
}

TransformTree::Chain TransformTree::chainOf(const std::string& frame, const Links& links, Moment moment,
                                            bool lastTry) const {
  constexpr std::size_t kDeepest = 1000;
  Chain chain{{frame, Pose()}};
  while (chain.size() < kDeepest) {
    const auto [name, pose] = chain.back();
    if (const auto fixed = staticLinks().find(name); fixed != staticLinks().end()) {
      chain.emplace_back(fixed->second.parent, fixed->second.toParent.after(pose));
      continue;
    }
    const auto moving = links.find(name);
    if (moving == links.end()) return chain;
    // A frame has one parent. Where two programs each give it one, the first is followed.
    const std::string parent = std::ranges::min(moving->second, {}, &Link::parent).parent;
    std::vector<Link> toParent = moving->second;
    std::erase_if(toParent, [&](const Link& link) { return link.parent != parent; });
    const std::optional<Pose> step = poseAt(std::move(toParent), moment, lastTry);
    if (!step) return chain;
    chain.emplace_back(parent, step->after(pose));
  }
  throw Error("its transforms lead in a circle from " + inQuotes(frame));
}

Pose TransformTree::between(const std::string& from, const std::string& to, Moment moment) const {
  const std::scoped_lock lock(m_mutex);
  for (const Nanoseconds reach : kReaches) {
    const Links links = linksAround(moment.logged, reach);
    const Chain ofTo = chainOf(to, links, moment, reach == kReaches.back());
    for (const auto& [ancestor, pose] : chainOf(from, links, moment, reach == kReaches.back())) {
      const auto shared = std::ranges::find(ofTo, ancestor, &Chain::value_type::first);
      if (shared != ofTo.end()) return shared->second.inverse().after(pose);
    }
  }
  throw Error("its transforms do not join " + inQuotes(from) + " to " + inQuotes(to) + " at that time");
}

std::optional<std::string> TransformTree::fixedFrameOf(const std::string& frame, Moment moment) const {
  const std::scoped_lock lock(m_mutex);
  if (m_fixedFrames.contains(frame)) return m_fixedFrames[frame];
  Links links = linksAround(moment.logged, kReaches.back());
  // Only the names matter here, and a localiser often starts some way into a recording.
  for (auto& [child, ofChild] : links) {
    for (Link& link : ofChild) link.moment = moment;
  }
  const std::string root = chainOf(frame, links, moment, true).back().first;
  const bool moves = root != chainOf(frame, {}, moment, true).back().first;
  return m_fixedFrames[frame] = moves ? std::optional(root) : std::nullopt;
}

}  // namespace voxelscope
