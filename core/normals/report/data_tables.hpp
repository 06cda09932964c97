#pragma once

#include "core/normals/study/study.hpp"
#include "core/report/table.hpp"

// Tables for export: bare numbers, with their units in the headings.
namespace voxelscope {

/// A row for each tile.
Table sweepTable(const Sweep& sweep);

/// A row for each size.
Table scalingTable(const Scaling& scaling);

/// Every figure in the study, with what it was measured on.
std::vector<TitledTable> studyTables(const Study& study);

}  // namespace voxelscope
