#include "core/bev/explain/explain.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/bev/backend.hpp"
#include "core/bev/explain/guess.hpp"
#include "core/bev/placing.hpp"

#include <fmt/core.h>

#include <numeric>

namespace voxelscope {
namespace {

constexpr double kExplained = 0.97;
constexpr int kLongestShift = 6;

/// A few are enough to tell maps apart, and make each guess quick. These are the ones that vary most.
std::vector<std::size_t> tellingChannels(const BevMap& map, std::size_t among) {
  constexpr std::size_t kMost = 3;
  std::vector<double> roughness(among);
  for (std::size_t i = 1; i < map.features.values.size(); ++i) {
    const float step = std::abs(map.features.values[i] - map.features.values[i - 1]);
    roughness[i / map.grid.cells() % among] += std::isfinite(step) ? std::sqrt(step) : 0;
  }
  std::vector<std::size_t> channels(among);
  std::iota(channels.begin(), channels.end(), 0);
  std::ranges::stable_sort(channels, std::greater(), [&](std::size_t channel) { return roughness[channel]; });
  channels.resize(std::min(among, kMost));
  return channels;
}

class Search {
public:
  Search(const BevMap& ours, const BevMap& theirs, const BevJob* job, RigPtr opened, const Task& task)
      : m_opened(std::move(opened)), m_task{task.stop, {}}, m_ours{ours.grid, {}}, m_theirs{theirs.grid, {}} {
    const bool cameras = job != nullptr && job->features;
    const std::vector<std::size_t> own =
        tellingChannels(ours, cameras ? job->shape().channels : ours.channels());
    for (std::size_t level = 0; level < (cameras ? job->levels() : 1); ++level) {
      for (const std::size_t channel : own)
        m_channels.push_back(level * ours.channels() / (cameras ? job->levels() : 1) + channel);
    }
    m_ours.features = entriesOf(ours.features, 0, m_channels);
    m_theirs.features = entriesOf(theirs.features, 0, m_channels);
    if (job != nullptr) m_job = *job;
    if (cameras) m_job.features = std::make_shared<const Tensor>(entriesOf(*job->features, 1, own));
    m_best = judged({m_job.settings}, m_ours);
  }

  double plainShare() const { return likenessOf(m_ours, {}, m_theirs).share; }

  Guess run() {
    if (!m_job.rig) {
      if (!found()) keepIfBetter(shifted(m_best, m_ours));
      if (!found()) keepIfBetter(shifted({m_job.settings}, m_ours));
      return m_best;
    }
    // Another frame or crop leaves nothing alike, so the smaller rules cannot be found before these are.
    std::vector<Guess> starts = withOtherView(m_best, m_job);
    starts.push_back(m_best);
    for (std::size_t i = 0, count = m_opened->lidarToEgo ? starts.size() : 0; i < count; ++i)
      starts.push_back(withOtherRule(starts[i], *m_opened).front());
    if (!found()) tryAll(withOtherRule(m_best, *m_opened));
    if (!found()) tryAll(starts);
    // What has been kept so far may be better only by chance.
    if (!found()) tryShifts({m_job.settings});
    if (!found()) tryOrder({m_job.settings});
    for (int round = 0; round < 6 && !exact(); ++round) {
      if (!tryAll(withOtherRule(m_best, *m_opened)) &&
          (found() || (!tryShifts(m_best) && !tryOrder(m_best) && !tryAll(withOtherView(m_best, m_job)))))
        break;
    }
    return m_best;
  }

private:
  bool found() const { return m_best.likeness.share >= kExplained; }
  bool exact() const { return m_best.likeness.share >= 0.9995; }

  BevJob jobOf(const Guess& guess) const {
    BevJob job = m_job;
    job.settings = guess.settings;
    job.settings.centre = job.settings.centre - guess.shift * job.settings.cell;
    job.rig = placedRig(m_opened, job.settings, stretchOf(*m_job.rig, m_job.settings));
    for (TensorPtr* tensor : {&job.features, &job.weights}) {
      if (*tensor && !guess.order.empty())
        *tensor = std::make_shared<const Tensor>(entriesOf(**tensor, 0, guess.order));
    }
    return job;
  }

  BevMap mapOf(const BevJob& job) const {
    const std::unique_ptr<BevRunner> runner = prepareBevReference(job, 1);
    runner->run(m_task);
    const BevMap& map = *runner->result();
    return {map.grid, job.features ? map.features : entriesOf(map.features, 0, m_channels)};
  }

  /// With the turn that suits it best.
  Guess judged(Guess guess, const BevMap& map) const {
    guess.likeness = {0, -2};
    for (const Turn& turn : turnsOf(map.grid)) {
      const Likeness likeness = likenessOf(map, turn, m_theirs);
      if (likeness.merit() > guess.likeness.merit() + 0.01)
        std::tie(guess.turn, guess.likeness) = std::pair(turn, likeness);
      if (likeness.share >= kExplained) break;
    }
    return guess;
  }

  /// With the whole shift that suits it best.
  Guess shifted(const Guess& guess, const BevMap& map) const {
    constexpr int kSide = 2 * kLongestShift + 1;
    std::vector<Guess> all(std::size_t{kSide} * kSide, guess);
    parallelFor(all.size(), [&](std::size_t i) {
      m_task.throwIfCancelled();
      all[i].turn.shiftX = static_cast<int>(i) % kSide - kLongestShift;
      all[i].turn.shiftY = static_cast<int>(i) / kSide - kLongestShift;
      all[i].likeness = likenessOf(map, all[i].turn, m_theirs);
    });
    return *std::ranges::max_element(all, {}, [](const Guess& each) { return each.likeness.merit(); });
  }

  void keepIfBetter(const Guess& guess) {
    if (guess.likeness.merit() > m_best.likeness.merit() + 2e-4) m_best = guess;
  }

  /// Returns whether any is better than the best so far.
  bool tryAll(std::vector<Guess> guesses) {
    parallelFor(guesses.size(),
                [&](std::size_t i) { guesses[i] = judged(guesses[i], mapOf(jobOf(guesses[i]))); });
    const double before = m_best.likeness.merit();
    for (const Guess& guess : guesses) keepIfBetter(guess);
    return m_best.likeness.merit() > before;
  }

  bool tryShifts(const Guess& from) {
    const Turn whole = shifted(from, mapOf(jobOf(from))).turn;
    std::vector<Guess> guesses;
    for (const double x : {0.0, -0.5, 0.5}) {
      for (const double y : {0.0, -0.5, 0.5})
        guesses.emplace_back(from).shift = from.shift + Vec3d{whole.shiftX + x, whole.shiftY + y, 0};
    }
    return tryAll(guesses);
  }

  /// Each camera alone is given each one's features.
  bool tryOrder(const Guess& from) {
    constexpr std::size_t kMostTried = 12;
    const std::size_t cameras = m_job.shape().cameras;
    if (cameras < 2 || cameras > kMostTried) return false;
    std::vector<double> merits(cameras * cameras);
    parallelFor(merits.size(), [&](std::size_t pair) {
      Guess alone = from;
      alone.order = {pair % cameras};
      BevJob job = jobOf(alone);
      Rig rig = *job.rig;
      rig.cameras = {rig.cameras[pair / cameras]};
      job.rig = std::make_shared<const Rig>(std::move(rig));
      const Likeness likeness = likenessOf(mapOf(job), from.turn, m_theirs);
      merits[pair] = 20 * likeness.share + likeness.correlation;
    });
    Guess guess = from;
    guess.order.clear();
    for (auto row = merits.begin(); row != merits.end(); row += static_cast<std::ptrdiff_t>(cameras))
      guess.order.push_back(std::max_element(row, row + static_cast<std::ptrdiff_t>(cameras)) - row);
    return guess.order != from.order && tryAll({guess});
  }

  RigPtr m_opened;
  Task m_task;
  /// Of the maps, those that are kept.
  std::vector<std::size_t> m_channels;
  BevMap m_ours;
  BevMap m_theirs;
  /// It has no rig if our side is a file.
  BevJob m_job;
  Guess m_best;
};

}  // namespace

MismatchCauses explainMaps(const BevMap& ours, const BevMap& theirs, const BevJob* job, const RigPtr& opened,
                           const Task& task) {
  task.report("Looking for the cause", 0);
  Search search(ours, theirs, job, opened, task);
  const Guess best = search.run();
  const auto percent = [](double share) { return fmt::format("{:g}%", std::floor(1000 * share) / 10); };
  MismatchCauses causes = changesOf(best, job != nullptr ? job->settings : BevSettings(), *opened);
  if (causes.empty() || best.likeness.share < 0.9)
    return {
        {"unexplained", fmt::format("No turn, mirror or shift of the map{} explains it. The best that was "
                                    "tried gives {} of the cells{}.",
                                    job != nullptr ? ", and no other frame, crop, camera order or rule" : "",
                                    percent(best.likeness.share),
                                    best.likeness.share >= kExplained
                                        ? " in the three channels that were tried, so look at the others"
                                        : "")}};
  const std::string others =
      causes.size() > 1 ? fmt::format(" and {}", formatCount(causes.size() - 1, "other change")) : "";
  for (MismatchCause& cause : causes)
    cause.evidence = fmt::format("With {}{}, {} of the cells agree, against {} without.", cause.evidence,
                                 others, percent(best.likeness.share), percent(search.plainShare()));
  return causes;
}

}  // namespace voxelscope
