// CUDA's features, each against a plain loop. The same kernels run on a GPU, which holds the simulator to it.

#include "tests/support/clouds.hpp"
#include "tests/support/lab.hpp"

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class EveryLabBackend : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override { REQUIRE_LAB_BACKEND(GetParam()); }

  static std::vector<std::string> run(const std::string& reference, const std::string& body,
                                      const std::string& before = "", const LaunchChoice& launch = {},
                                      int count = 192) {
    return findingsOf(
        checked(plainExercise(reference, count), plainKernel(body, before), GetParam(), launch));
  }
};

TEST_P(EveryLabBackend, LaunchesInThreeDimensions) {
  EXPECT_THAT(run("out[i] = i", R"(
      const dim3 size = blockDim;
      const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
      const int j = block * size.x * size.y * size.z + (threadIdx.z * size.y + threadIdx.y) * size.x + t;
      out[j] = j;)",
                  "", {Dim3{3, 5, 2}, Dim3{2, 3, 4}}, 720),
              IsEmpty());
}

TEST_P(EveryLabBackend, HasStaticDynamicAndConstantMemory) {
  EXPECT_THAT(run("out[i] = 7 * in[i ^ 63] + 2 * in[i ^ 1] + 5", R"(
      extern __shared__ int dynamic[];
      extern __shared__ __align__(16) unsigned char same[];
      dynamic[t] = in[i];
      const int neighbour = swapped(in[i]);
      out[i] = weights[1] * reinterpret_cast<int*>(same)[63 - t] + 2 * neighbour + five;)",
                  "__constant__ int weights[2] = {1, 7}; __device__ int five = 5; template <class T> "
                  "__device__ T swapped(T value) {"
                  " static __shared__ T tile[64]; tile[threadIdx.x] = value; __syncthreads(); return "
                  "tile[threadIdx.x ^ 1]; }"),
              IsEmpty());
}

TEST_P(EveryLabBackend, ShufflesWithinEachWidth) {
  EXPECT_THAT(
      run("out[i] = in[i / 8 * 8 + 3] + 3 * in[i % 16 >= 5 ? i - 5 : i] + 5 * in[i % 32 < 25 ? i + 7 : i] +"
          " 7 * in[i ^ 9] + 11 * in[i % 16 >= 8 ? i - 8 : i]",
          R"(
      out[i] = __shfl_sync(all, in[i], 11, 8) + 3 * __shfl_up_sync(all, float(in[i]), 5, 16) +
               5 * __shfl_down_sync(all, double(in[i]), 7) + 7 * __shfl_xor_sync(all, 1LL * in[i], 9) +
               11 * __shfl_xor_sync(all, in[i], 8, 8);)"),
      IsEmpty());
}

TEST_P(EveryLabBackend, VotesAmongTheLanesOfAMask) {
  EXPECT_THAT(
      run("int odd = 0, same = 0; for (int j = i / 32 * 32; j < i / 32 * 32 + 20; ++j) { odd += in[j] % 2;"
          " same += in[j] % 3 == in[i] % 3; } if (i % 32 < 20) out[i] = odd + 100 * same + 30000",
          R"(
      const unsigned some = __ballot_sync(all, t % 32 < 20);
      if (t % 32 < 20) {
        out[i] = __popc(__ballot_sync(some, in[i] % 2)) + 100 * __popc(__match_any_sync(some, in[i] % 3)) +
                 10000 * __all_sync(some, t % 32 < 20) + 20000 * __any_sync(some, t % 32 == 19) +
                 40000 * __any_sync(some, t % 32 == 20);
      })"),
      IsEmpty());
  EXPECT_THAT(run("out[i] = 13 + 100",
                  "out[i] = __syncthreads_count(t < 13) + 100 * __syncthreads_or(t == 5) +"
                  " 1000 * __syncthreads_and(t != 5);"),
              IsEmpty());
}

TEST_P(EveryLabBackend, HasAtomicsAndLocksThatEnd) {
  EXPECT_THAT(run("out[0] += in[i]; out[1] = max(out[1], in[i]); out[2] ^= in[i]; out[3] = n % 10; out[4] += "
                  "2; out[6] += i",
                  R"(
      atomicAdd(out, in[i]);
      atomicMax(out + 1, in[i]);
      atomicXor(out + 2, in[i]);
      atomicInc(reinterpret_cast<unsigned*>(out + 3), 9);
      for (int seen = 0, old = -1; seen != old;) { old = seen; seen = atomicCAS(out + 4, old, old + 2); }
      while (atomicCAS(out + 5, 0, 1) != 0) {}
      __threadfence();
      *(volatile int*)(out + 6) = *(volatile int*)(out + 6) + i;
      __threadfence();
      atomicExch(out + 5, 0);)"),
              IsEmpty());
}

TEST_P(EveryLabBackend, HasVectorTypesMathsAndBits) {
  EXPECT_THAT(run("int root = 0; while ((root + 1) * (root + 1) <= in[i]) ++root; out[i] = root + 100 * "
                  "(in[i] % 4) + 31000",
                  R"(
      const int4 four = __ldg(reinterpret_cast<const int4*>(in) + i / 4);
      int values[4];
      memcpy(values, &four, sizeof(four));
      const float2 pair = make_float2(values[i % 4], -1.5f);
      const std::uint32_t bits = __byte_perm(in[i], 0, 0x4440) & 3;
      out[i] = int(std::floorf(sqrtf(pair.x + 0.5f))) + 100 * bits + 1000 * (__clz(1) + __float2int_rd(pair.y) + __ffs(2)) +
               (fabs(expf(logf(2.f)) - 2) > 1e-5) + (__brev(1) != 1u << 31) + (min(1u, -1) != 1);)",
                  "#include <cstdint>\n#include <cuda_runtime.h>\n"),
              IsEmpty());
}

TEST_P(EveryLabBackend, PutsCompileErrorsAtTheirLines) {
  EXPECT_THAT(run("", "\nout[i] = missing;"),
              ElementsAre(AllOf(StartsWith("compile 4"), HasSubstr("missing"))));
  EXPECT_THAT(run("", "float x; atomicMax(&x, 1.f);"), ElementsAre(StartsWith("compile 3")));
  EXPECT_THAT(run("", "", "#include <cooperative_groups.h>\n"),
              ElementsAre(AllOf(StartsWith("compile 1"), HasSubstr("lacks cooperative"))));
  EXPECT_THAT(run("", "", "#pragma lab block(2000)\n"),
              ElementsAre(StartsWith("compile 1: a block has at most")));
  for (const char* wrong :
       {"", "__global__ void other() {}", "__global__ void k(const int*, int*, float) {}"}) {
    EXPECT_THAT(findingsOf(checked(plainExercise(""), wrong, GetParam())),
                ElementsAre(HasSubstr("must define __global__ void k(const int* in, int* out, int n)")));
  }
}

TEST_P(EveryLabBackend, OutlivesWildPointersAndEndlessLoops) {
  EXPECT_THAT(run("", "*(int*)(size_t)(8 * n) = 1;"), ElementsAre(StartsWith("out-of-bounds")));
  EXPECT_THAT(run("", "out[i + 1] = 0;"),
              ElementsAre(AllOf(StartsWith("out-of-bounds"), HasSubstr("out[192]"))));
  EXPECT_THAT(findingsOf(checked(plainExercise(""), plainKernel("while (*(volatile int*)in > 0) {}"),
                                 GetParam(), {}, 4)),
              ElementsAre(StartsWith("timeout")));
  EXPECT_THAT(run("out[i] = 1", "out[i] = 1;"), IsEmpty());
}

TEST_P(EveryLabBackend, KeepsWhatIsPrintedAndNamesAWrongValue) {
  const LabReport report =
      checked(plainExercise("out[i] = 1"),
              plainKernel(R"(out[i] = i != 40; if (i == 7) printf("at %d\n", i);)"), GetParam());
  EXPECT_EQ(report.checks.at(0).printed, "at 7\n");
  EXPECT_THAT(findingsOf(report),
              ElementsAre(AllOf(StartsWith("wrong-value"), HasSubstr("out[40] is 0, and should be 1"))));
}

INSTANTIATE_TEST_SUITE_P(Lab, EveryLabBackend, testing::ValuesIn(labBackendNames()), backendTestName);

}  // namespace
}  // namespace voxelscope::test
