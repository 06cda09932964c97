#pragma once

#include "core/display/annotation.hpp"
#include "core/sparse/report/report.hpp"

namespace voxelscope {

/// What feeds one output site of side A. It comes from the definitions and not from any backend's book.
struct SiteProbe {
  /// A row of the rule book.
  struct Rule {
    int tap;
    std::int32_t inRow;
    Site in;
  };

  std::size_t layer;
  Site site;
  std::int32_t row;
  KernelWindow window;
  std::vector<Rule> rules = {};
  /// The rows of the net's input that it depends on, in order.
  std::vector<std::int32_t> field = {};
  std::string title = {};
  std::string detail = {};
  /// How the field grows from layer to layer.
  std::string trace = {};
};

using SiteProbePtr = std::shared_ptr<const SiteProbe>;

/// Null unless the site is active in that layer's output.
SiteProbePtr probeSite(const SparseReport& report, std::size_t layer, Site site, const Task& task = {});

/// The site's cube, and the box around its window, or around its receptive field if `traces`.
Annotation annotate(const SparseReport& report, const SiteProbe& probe, bool traces);

}  // namespace voxelscope
