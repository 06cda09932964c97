#pragma once

#include <optional>
#include <string>

// What the user has typed into each exercise, and how far they are. It is kept with their own data.
namespace voxelscope {

std::string draftPath(const std::string& exercise);
/// Nothing if there is none. Throws Error if it cannot be read.
std::optional<std::string> loadDraft(const std::string& exercise);
/// Throws Error, and then leaves the last one whole.
void saveDraft(const std::string& exercise, const std::string& source);
/// Renames the draft, so that other text can take its place. Returns where it is now; empty if there was
/// none.
std::string setDraftAside(const std::string& exercise);

bool hasPassed(const std::string& exercise);
void notePassed(const std::string& exercise);

}  // namespace voxelscope
