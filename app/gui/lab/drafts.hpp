#pragma once

#include "core/lab/exercise.hpp"

#include <optional>
#include <string>

// What the user has typed into each exercise, and how far they are. It is kept with their own data.
namespace voxelscope {

std::string draftPath(const Exercise& exercise);
/// Nothing if there is none. Throws Error if it cannot be read.
std::optional<std::string> loadDraft(const Exercise& exercise);
/// Throws Error, and then leaves the last one whole.
void saveDraft(const Exercise& exercise, const std::string& source);
/// Renames the draft, so that other text can take its place. Returns where it is now; empty if there was
/// none.
std::string setDraftAside(const Exercise& exercise);

bool hasPassed(const Exercise& exercise);
void notePassed(const Exercise& exercise);

}  // namespace voxelscope
