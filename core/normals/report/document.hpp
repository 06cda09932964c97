#pragma once

#include "core/normals/study/study.hpp"
#include "core/report/page.hpp"

namespace voxelscope {

Page pageOf(const Study& study);

/// One page that needs no other file and no network. `figurePng` may be empty.
std::string htmlReport(const Study& study, std::string_view figurePng);

/// The report, or its tables alone, by the extension. On failure an existing file stays as it was.
void saveDocument(const Study& study, const std::string& path, std::string_view figurePng = {});

}  // namespace voxelscope
