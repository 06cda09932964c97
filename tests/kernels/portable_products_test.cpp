// The sparse kernels for cards other than Hopper, which a Hopper card would not otherwise run.

#include "kernels/sparse/pipeline.hpp"
#include "kernels/sparse_backends.hpp"
#include "tests/support/sparse.hpp"

#include <gtest/gtest.h>

namespace voxelscope::test {
namespace {

TEST(PortableProducts, MatchTheMaskedDenseResult) {
  const SparseBackend& cuda = *sparseBackends().find("cuda");
  if (!cuda.available()) GTEST_SKIP() << "cuda was skipped: " << cuda.unavailable();
  using enum LayerType;
  const SparseNet net{{usualLayer(Submanifold, 12),
                       {Submanifold, {{5, 5, 3}}, 32},
                       usualLayer(Convolution, 70),
                       usualLayer(Submanifold, 64)}};
  const SparseJob job = planJob(randomSparseTensor({2, {17, 12, 7}}, 0.2, 3, 1), net);
  const std::vector<SparseTensorPtr> truth = maskedDense(job, net);
  for (const gpu::Precision precision :
       {gpu::Precision::Float32, gpu::Precision::Float16, gpu::Precision::Tf32}) {
    const std::vector<SparseTensorPtr> outputs =
        gpu::makeSparseRunner(job, gpu::makeFusedPipeline(job, precision, gpu::Instructions::Portable))
            ->outputs({});
    for (std::size_t i = 0; i < truth.size(); ++i)
      EXPECT_LE(compareTensors(*outputs[i], *truth[i]).error(), 3e-3) << i;
  }
}

}  // namespace
}  // namespace voxelscope::test
