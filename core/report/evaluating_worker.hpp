#pragma once

#include "core/report/sequence_report.hpp"
#include "core/run/evaluator.hpp"

namespace voxelscope {

/// Answers a blank report for each frame, and keeps the runner from one to the next. The report
/// needs a frameValuesOf().
template <class P>
class EvaluatingWorker final : public FrameWorker {
public:
  using Report = typename P::Report;
  /// Reads a frame. `last` is the report of the frame before, and is null for the first.
  using Load = std::function<Report(std::size_t frame, const Report* last)>;
  /// It need not set the backend or the threads.
  using Describe = std::function<Facts(const Report& last)>;

  /// A sentence for each limit that the frame breaks.
  using Judge = std::function<std::vector<std::string>(Report& report)>;

  EvaluatingWorker(const Backends<typename P::Backend>& backends, int threads, Load load, Describe describe,
                   Judge gate = {})
      : m_evaluator(backends, threads),
        m_load(std::move(load)),
        m_describe(std::move(describe)),
        m_gate(std::move(gate)) {}

  void load(std::size_t frame) override { m_blank = m_load(frame, m_last ? &*m_last : nullptr); }

  Outcome compute() override {
    Report report = m_blank.value();
    if (m_last) report.sides[0].side = m_last->sides[0].side;  // The CPU, if the GPU has been lost.
    m_evaluator.answer(report, {.answerAlone = true});
    if (report.timings(0) == nullptr)
      throw Error(report.sides[0].side.name + " did not run: " + report.sides[0].refusal);
    if (const std::vector<std::string> refusals = report.refusals();
        !refusals.empty() && report.gpuFault.empty())
      throw Error(refusals[0].substr(0, refusals[0].size() - 1));
    Report& last = m_last.emplace(std::move(report));
    return {last.totalMs(0), last.totalMs(0), frameValuesOf(last), last.warnings(),
            m_gate ? std::optional(m_gate(last)) : std::nullopt};
  }

  Facts facts() const override {
    Facts facts = m_describe(m_last.value());
    facts.backend = m_last->run(0)->backend;
    facts.threads = m_last->run(0)->threads;
    return facts;
  }

private:
  Evaluator<P> m_evaluator;
  Load m_load;
  Describe m_describe;
  Judge m_gate;
  std::optional<Report> m_blank;
  std::optional<Report> m_last;
};

}  // namespace voxelscope
