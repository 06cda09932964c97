#include "core/lab/trial.hpp"

namespace voxelscope {

LineCounts& LineCounts::operator+=(const LineCounts& other) {
  for (const auto member :
       {&LineCounts::turns, &LineCounts::activeLanes, &LineCounts::requests, &LineCounts::loadSectors,
        &LineCounts::storeSectors, &LineCounts::askedBytes, &LineCounts::loadedBytes,
        &LineCounts::sharedRequests, &LineCounts::bankConflicts})
    this->*member += other.*member;
  return *this;
}

LineCounts Trial::totals() const {
  LineCounts all;
  for (const LineCounts& counts : lines) all += counts;
  return all;
}

}  // namespace voxelscope
