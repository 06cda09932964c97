#include "core/normals/explain/fits.hpp"

#include "core/base/parallel.hpp"
#include "core/base/share.hpp"
#include "core/normals/compare/comparison.hpp"

#include <fmt/core.h>

#include <map>

namespace voxelscope::explaining {
namespace {

using Axis = FitRule::Axis;
using Centre = FitRule::Centre;

constexpr std::size_t kRowsTried = 2000;
constexpr std::size_t kRowsThatVote = 240;
constexpr double kExplained = 0.85;
/// In place of a number of degrees: what float32's rounding of uncentred sums would do to that row.
constexpr double kFloat32Tolerance = 0;
constexpr std::array kAxes{Axis::Least, Axis::Middle, Axis::Greatest, Axis::FirstRow};

bool isWithin(double degrees, double tolerance, const Fit& fit) {
  return degrees <
         (tolerance == kFloat32Tolerance ? std::max(kRoundingDegrees, 4 * fit.float32Degrees) : tolerance);
}

/// Each row votes for the radii, and the counts of neighbours, that would give its normal.
struct Votes {
  /// A radius, and whether a row's range of radii starts there (1) or ends (-1).
  std::vector<std::pair<double, int>> radii;
  std::map<std::size_t, int> counts;

  std::optional<double> radius() {
    std::ranges::sort(radii);
    int open = 0;
    int most = 0;
    std::pair<double, double> best;
    for (std::size_t i = 0; i + 1 < radii.size(); ++i) {
      open += radii[i].second;
      // One row's ranges may follow each other, and then they are one.
      if (open == most && radii[i].first == best.second) best.second = radii[i + 1].first;
      if (open > most) best = {radii[i].first, radii[i + 1].first};
      most = std::max(most, open);
    }
    if (most == 0) return std::nullopt;
    return roundestBetween(best.first * (1 - 1e-5), best.second * (1 + 1e-5));
  }

  std::optional<std::size_t> count() const {
    if (counts.empty()) return std::nullopt;
    return std::ranges::max_element(counts, {}, &std::pair<const std::size_t, int>::second)->first;
  }
};

class FitSearch {
public:
  FitSearch(const Reference& reference, const Rows& rows, const Places& centroids, Vec3d zero)
      : m_reference(reference), m_ours(ruleOf(reference.result.settings)) {
    std::vector<std::size_t> withNormal;
    for (std::size_t i = 0; i < rows.normals.size(); ++i) {
      if (isFinite(rows.normals[i])) withNormal.push_back(i);
    }
    const std::vector<std::size_t> chosen = sampleOf(withNormal.size(), kRowsTried);
    m_samples.resize(chosen.size());
    parallelForItems(
        chosen.size(),
        [&](std::size_t i) {
          reference.task.throwIfCancelled();
          const std::size_t row = withNormal[chosen[i]];
          m_samples[i] = std::make_unique<Sample>(
              Sample{rows.normals[row], {centroids, rows.positions[row], kMostNeighbours, zero}});
        },
        64);
  }

  FitFindings run() const {
    FitFindings best{{}, m_ours, true, kRoundingDegrees, shareBy(m_ours, kRoundingDegrees)};
    if (!(best.share < 0.99)) return best;
    for (const double tolerance : {kRoundingDegrees, kFloat32Tolerance, 10 * kRoundingDegrees}) {
      const auto [rule, share] = bestRule(tolerance);
      if (tolerance != kFloat32Tolerance) best.share = std::max(best.share, share);
      const std::string rounding = tolerance == kFloat32Tolerance ? float32Evidence(rule) : "";
      // Rounding that is nearly within the tolerance should still be named.
      const double needed =
          tolerance == kRoundingDegrees && !float32Evidence(rule).empty() ? 0.99 : kExplained;
      if (share < needed || (tolerance == kFloat32Tolerance && rounding.empty())) continue;
      best = {causesOf(rule, share, tolerance), rule, true, tolerance, share};
      if (!rounding.empty()) best.causes.push_back({Cause::UncentredCovariance, rounding});
      return best;
    }
    best.explained = false;
    return best;
  }

private:
  static constexpr std::size_t kMostNeighbours = 400;

  struct Sample {
    Vec3f normal;
    Neighbourhood around;

    std::optional<Fit> fitBy(const FitRule& rule) const {
      const std::optional<std::size_t> count = around.countBy(rule);
      return count ? around.fit(*count, rule) : std::nullopt;
    }
  };

  /// Of the rows to which the rule gives a stable normal. NaN if there is none.
  double shareBy(const FitRule& rule, double tolerance) const {
    std::size_t judged = 0;
    std::size_t agreeing = 0;
    for (const auto& sample : m_samples) {
      const std::optional<Fit> fit = sample->fitBy(rule);
      const double degrees = fit ? fit->degreesFrom(sample->normal, rule.axis) : NAN;
      if (!fit || std::isnan(degrees)) continue;
      ++judged;
      agreeing += isWithin(degrees, tolerance, *fit) ? 1 : 0;
    }
    // A rule that reaches only a few rows explains nothing.
    const bool isOurs = rule.sameReachAs(m_ours);
    return judged == 0 && isOurs ? NAN
                                 : shareOf(agreeing, std::max(judged, isOurs ? 1 : m_samples.size() / 8 + 1));
  }

  std::array<Votes, kAxes.size()> votesFor(const FitRule& form, double tolerance) const {
    std::array<Votes, kAxes.size()> votes;
    for (const std::size_t i : sampleOf(m_samples.size(), kRowsThatVote)) {
      m_reference.task.throwIfCancelled();
      const auto& [normal, around] = *m_samples[i];
      for (std::size_t count = kFewestNeighbours; count < around.size(); ++count) {
        const std::optional<Fit> fit = around.fit(count, form);
        for (std::size_t axis = 0; fit && axis < kAxes.size(); ++axis) {
          if (!isWithin(fit->degreesFrom(normal, kAxes.at(axis)), tolerance, *fit)) continue;
          votes.at(axis).radii.insert(votes.at(axis).radii.end(),
                                      {{around.distance(count - 1), 1}, {around.distance(count), -1}});
          ++votes.at(axis).counts[count];
        }
      }
    }
    return votes;
  }

  std::vector<FitRule> rulesOfForm(const FitRule& form, double tolerance) const {
    std::vector<FitRule> rules;
    std::array<Votes, kAxes.size()> votes = votesFor(form, tolerance);
    for (std::size_t axis = 0; axis < kAxes.size(); ++axis) {
      const double radius = votes.at(axis).radius().value_or(m_ours.radius);
      const std::size_t count = votes.at(axis).count().value_or(m_ours.most);
      for (const auto& [reach, most] : {std::pair(m_ours.radius, m_ours.most),
                                        {radius, m_ours.most},
                                        {radius, SIZE_MAX},
                                        {INFINITY, count},
                                        {m_ours.radius, count},
                                        {radius, count}})
        rules.push_back({reach, most, form.withQuery, form.centre, kAxes.at(axis)});
    }
    return rules;
  }

  /// Of rules that do equally well, the one with the fewest changes.
  std::pair<FitRule, double> bestRule(double tolerance) const {
    const std::array forms{FitRule(), FitRule{.withQuery = false}, FitRule{.centre = Centre::Query},
                           FitRule{.centre = Centre::Origin}};
    std::array<std::pair<FitRule, double>, forms.size()> bests;
    const auto merit = [this](const std::pair<FitRule, double>& tried) {
      return tried.second - 0.004 * static_cast<double>(changesOf(tried.first).size());
    };
    parallelFor(forms.size(), [&](std::size_t i) {
      bests.at(i) = {m_ours, -1};
      for (const FitRule& rule : rulesOfForm(forms.at(i), tolerance)) {
        const std::pair tried(rule, shareBy(rule, tolerance));
        if (merit(tried) > merit(bests.at(i))) bests.at(i) = tried;
      }
    });
    return *std::ranges::max_element(bests, {}, merit);
  }

  std::string reachText(const FitRule& rule) const {
    std::string nearest = fmt::format("the {} nearest", rule.withQuery ? rule.most : rule.most - 1);
    if (!std::isfinite(rule.radius)) return nearest;
    return (rule.most == SIZE_MAX ? "" : nearest + " within ") + "a radius of " +
           m_reference.length(rule.radius, 4);
  }

  /// Each as a phrase that follows "With".
  Explanations changesOf(const FitRule& rule) const {
    Explanations changes;
    const Method method = m_reference.result.settings.method;
    const bool plain = method == Method::Radius || method == Method::Nearest || method == Method::Capped;
    const bool sameCount = rule.radius == m_ours.radius && !rule.withQuery && rule.most - 1 == m_ours.most;
    if (!plain || !(rule.sameReachAs(m_ours) || sameCount)) {
      const bool radii = rule.most == SIZE_MAX && method == Method::Radius;
      const std::string ours = radii ? fmt::format("{:g}", m_ours.radius) : reachText(m_ours);
      changes.push_back(
          {Cause::Radius, reachText(rule) + " in place of " +
                              (plain ? ours : "the method " + std::string(infoOf(method).key))});
    }
    if (!rule.withQuery)
      changes.push_back({Cause::SelfExcluded, "each centroid left out of its own neighbours"});
    constexpr std::array kAxisPhrases{"",
                                      "the eigenvector of the middle eigenvalue in place of the smallest's",
                                      "the eigenvector of the largest eigenvalue in place of the smallest's",
                                      "a row of the eigenvectors' matrix in place of a column"};
    if (rule.axis != Axis::Least)
      changes.push_back({Cause::WrongEigenvector, kAxisPhrases.at(static_cast<std::size_t>(rule.axis))});
    if (rule.centre != Centre::Mean)
      changes.push_back({Cause::UncentredCovariance, std::string("the covariance taken about the ") +
                                                         (rule.centre == Centre::Query ? "query" : "origin") +
                                                         " in place of the neighbours' mean"});
    return changes;
  }

  Explanations causesOf(const FitRule& rule, double share, double tolerance) const {
    Explanations causes = changesOf(rule);
    const std::string within =
        tolerance == kFloat32Tolerance ? "float32's rounding" : fmt::format("{:g}°", tolerance);
    for (Explanation& cause : causes)
      cause.evidence = fmt::format("With {}{}, {} of the normals agree within {}.", cause.evidence,
                                   causes.size() > 1 ? ", and the other change" : "", percent(share), within);
    return causes;
  }

  /// The order of its sums is unknown, so its very bits cannot be had. But its errors must be of the size
  /// that such sums give, both where those are small and where they are large. Empty if they are not.
  std::string float32Evidence(const FitRule& rule) const {
    std::vector<std::array<double, 3>> errors;
    for (const auto& sample : m_samples) {
      const std::optional<Fit> fit = sample->fitBy(rule);
      if (!fit || rule.axis != Axis::Least || std::isnan(fit->degreesFrom(sample->normal, rule.axis)))
        continue;
      const Vec3f rounded = sample->around.uncentredNormal(fit->neighbours + (rule.withQuery ? 0 : 1), rule);
      errors.push_back({fit->float32Degrees, fit->degreesFrom(sample->normal, rule.axis),
                        fit->degreesFrom(rounded, rule.axis)});
    }
    std::ranges::sort(errors);
    std::array<std::array<double, 2>, 2> medians{};
    for (std::size_t half = 0; half < 2; ++half) {
      std::array<std::vector<double>, 2> columns;
      for (std::size_t i = half * errors.size() / 2; i < (half + 1) * errors.size() / 2; ++i) {
        for (std::size_t side = 0; side < 2; ++side) columns.at(side).push_back(errors[i].at(side + 1));
      }
      const auto [theirs, tried] = medians.at(half) = {medianOf(columns[0]), medianOf(columns[1])};
      if (!(theirs > tried / 3 && theirs < tried * 3 && (half == 0 || theirs > kRoundingDegrees / 10)))
        return {};
    }
    return fmt::format(
        "{}'s errors are those of float32 sums of raw coordinates, which grow with the distance from the "
        "origin. Such sums give a median of {:.2g}° in the better half of the voxels and {:.2g}° in the "
        "worse, and {} has {:.2g}° and {:.2g}°. Subtract the query or the mean before multiplying.",
        m_reference.suspect, medians[0][1], medians[1][1], m_reference.suspect, medians[0][0], medians[1][0]);
  }

  const Reference& m_reference;
  FitRule m_ours;
  std::vector<std::unique_ptr<Sample>> m_samples;
};

}  // namespace

FitRule ruleOf(const NormalsSettings& settings) {
  FitRule rule;
  if (settings.method != Method::Nearest) rule.radius = settings.radius;
  if (uses(settings.method, kNeighboursParameter)) rule.most = static_cast<std::size_t>(settings.neighbours);
  return rule;
}

FitFindings explainFits(const Reference& reference, const Rows& rows, const Places& centroids, Vec3d zero) {
  return FitSearch(reference, rows, centroids, zero).run();
}

}  // namespace voxelscope::explaining
