#include "core/normals/estimator.hpp"
#include "kernels/gpu.hpp"
#include "tests/app/window_driver.hpp"

#include <iostream>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class WindowGpuFault : public Window {
protected:
  /// It ends its process, with 0 if all went as it should.
  [[noreturn]] void loseTheGpuAndCarryOn() {
    type("voxel", "0.11");
    settle();
    click("pin");
    const NormalsResultPtr before = report().run(0)->result;
    // Points that lie a gigabyte apart are read far outside their buffer.
    const auto onDevice = copyToGpu(std::vector<std::byte>(64));
    const DevicePoints astray{static_cast<const float*>(onDevice.get()), 5000, std::size_t{1} << 30U};
    EXPECT_THROW(NormalsEstimator(normalsBackends().require("cuda")).computeOnDevice(astray, {}), GpuLost);

    m_window.workspace().run();
    settle();
    EXPECT_THAT(report().warnings(), testing::Contains(HasSubstr("the GPU was lost")));
    EXPECT_EQ(report().label(0), "cpu");
    EXPECT_EQ(report().run(0)->result->counts.ok, before->counts.ok);
    EXPECT_EQ(state().history().at(0)->label(0), "cuda");
    type("voxel", "0.12");
    settle();
    EXPECT_THAT(report().warnings(), testing::Not(testing::Contains(HasSubstr("GPU"))));
    EXPECT_TRUE(std::filesystem::exists(save("Save the study", "kept.vxs")));
    showWorkspace("Image");
    EXPECT_EQ(m_window.workspace().allFigures().values.at("a.backend"), "cpu");
    // A death test's child reports through standard error alone.
    const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
    std::_Exit(HasFailure() ? 1 : 0);
  }
};

TEST_F(WindowGpuFault, IsSaidOnceAndTheWorkGoesOnWithTheCpu) {
  if (!gpuInfo().usable()) GTEST_SKIP() << "the GPU was skipped: " << gpuInfo().unavailable;
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(loseTheGpuAndCarryOn(), testing::ExitedWithCode(0), "");
}

}  // namespace

}  // namespace voxelscope::test
