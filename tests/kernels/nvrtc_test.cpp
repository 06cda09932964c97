// NVRTC needs no GPU, so what it makes of the course is checked everywhere.

#include "kernels/lab/nvrtc.hpp"

#include "core/lab/kernel_text.hpp"
#include "tests/support/files.hpp"
#include "tests/support/lab.hpp"

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

TEST(Nvrtc, CompilesTheCourseAndGivesANewerCardPtx) {
  if (!gpu::whyNoNvrtc().empty()) GTEST_SKIP() << gpu::whyNoNvrtc();
  for (const ExercisePtr& exercise : readCourse("/absent").exercises) {
    for (const std::string& source : {exercise->starter(), exercise->solution(), exercise->tuned()})
      EXPECT_THAT(gpu::compileWithNvrtc(*exercise, source, KernelRole::Checked, 75).symbol,
                  HasSubstr(exercise->kernel));
    EXPECT_THAT(gpu::compileWithNvrtc(*exercise, referenceKernel(*exercise), KernelRole::Reference, 990).code,
                HasSubstr(".entry"));
  }
  const auto failureOf = [](const std::string& source) {
    return messageOf([&] { gpu::compileWithNvrtc(*plainExercise(""), source, KernelRole::Checked, 75); });
  };
  EXPECT_THAT(failureOf(plainKernel("\nout[i] = missing;")),
              testing::StartsWith("line 4: identifier \"missing\""));
  for (const char* wrong :
       {"", "__global__ void k(const int*, int*, float) {}", "__device__ void k(const int*, int*, int) {}"})
    EXPECT_THAT(failureOf(wrong), HasSubstr("must define __global__ void k("));
  EXPECT_THAT(failureOf("\n#include <cooperative_groups.h>\n"),
              AllOf(HasSubstr("line 2"), HasSubstr("lacks cooperative")));
}

}  // namespace
}  // namespace voxelscope::test
