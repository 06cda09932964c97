#pragma once

#include "core/study/study.hpp"

namespace voxelscope {

/// One page that needs no other file and no network. `figurePng` may be empty.
std::string htmlReport(const Study& study, std::string_view figurePng);

/// For use before long work. Throws UsageError unless `path` ends in .html, .md or .csv, and Error if it
/// cannot be written.
void checkDocumentPath(const std::string& path);

/// The report, or its tables alone, by the extension. On failure an existing file stays as it was.
void saveDocument(const Study& study, const std::string& path, std::string_view figurePng = {});

}  // namespace voxelscope
