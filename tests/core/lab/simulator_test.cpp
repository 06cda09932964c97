// What the simulator alone can do: findings, and counts.

#include "core/base/random.hpp"
#include "tests/support/files.hpp"
#include "tests/support/lab.hpp"

#include <fmt/core.h>

#include <set>

namespace voxelscope::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class Simulator : public testing::Test {
protected:
  void SetUp() override { REQUIRE_LAB_BACKEND(kSimulatorBackend); }

  static LabReport reportOn(const std::string& body, const std::string& reference = "", int count = 128) {
    return checked(plainExercise(reference, count), plainKernel(body));
  }
  static std::vector<std::string> run(const std::string& body, const std::string& reference = "") {
    return findingsOf(reportOn(body, reference));
  }
  static LineCounts countsAt(const LabReport& report, int line) {
    const std::vector<LineCounts>& lines = report.checks.at(0).trials.at(0).lines;
    const auto found = std::ranges::find(lines, line, &LineCounts::line);
    return found != lines.end() ? *found : LineCounts();
  }
};

TEST_F(Simulator, ReportsARaceThoughTheAnswerIsRight) {
  EXPECT_THAT(run("if (t == 0) out[0] += 64;", "++out[0]"),
              ElementsAre(AllOf(StartsWith("race 3"), HasSubstr("thread 0 of block 1"),
                                HasSubstr("thread 0 of block 0"))));
  const std::string neighbours = "__shared__ int s[64]; s[t] = in[i];\nSYNC;\nout[i] = s[t ^ 1];";
  const auto with = [&](const std::string& sync) {
    return checked(plainExercise("out[i] = in[i ^ 1]"),
                   plainKernel("#define SYNC " + sync + "\n" + neighbours))
        .findings();
  };
  const Findings race = with("");
  ASSERT_EQ(race.size(), 1);
  EXPECT_EQ(std::tuple(race[0].kind, race[0].line, race[0].otherLine), std::tuple(Finding::Kind::Race, 6, 4));
  EXPECT_EQ(race[0].threads.size(), 64);
  EXPECT_THAT(with("__syncwarp()"), IsEmpty());
  EXPECT_THAT(with("__syncthreads()"), IsEmpty());
}

TEST_F(Simulator, KnowsWhatOrdersAccessesAndWhatDoesNot) {
  EXPECT_THAT(run("__shared__ int s[64]; s[t] = 0; __syncwarp();\nout[i] = s[t % 32];"),
              ElementsAre(StartsWith("race 4")));
  EXPECT_THAT(run("out[i] = 0; __syncthreads();\nif (out[t] != 0) return;"),
              ElementsAre(StartsWith("race 4")));
  EXPECT_THAT(run("atomicAdd(out, 0); __syncthreads();\nif (*out != 0) return;"),
              Contains(StartsWith("race")));
  EXPECT_THAT(
      run("__shared__ int s; if (t == 0) s = 0; __syncthreads(); const int v = s;\nif (t == 63) s = v;"),
      ElementsAre(StartsWith("race 4")));
  EXPECT_THAT(run("out[0] = t;", "out[0] = 63"), ElementsAre(StartsWith("race 3")));
  EXPECT_THAT(run("((int2*)out)[0] = ((const int2*)in)[t];"), Contains(StartsWith("race 3")));

  EXPECT_THAT(run("out[0] = 5;", "out[0] = 5"), IsEmpty());
  EXPECT_THAT(run("((int2*)out)[0] = ((const int2*)in)[0];", "out[0] = in[0]; out[1] = in[1]"), IsEmpty());
  EXPECT_THAT(run("((char*)out)[i] = 1;", "out[i / 4] = 0x01010101"), IsEmpty());
  EXPECT_THAT(run("if (t > 0) return; out[1 + blockIdx.x] = 3; __threadfence();"
                  "if (atomicAdd(out, 1) == 1) out[3] = out[1] + out[2];",
                  "out[0] = 2; out[1] = out[2] = 3; out[3] = 6"),
              IsEmpty());
}

TEST_F(Simulator, TakesNoFenceForABarrier) {
  const auto race = Contains(StartsWith("race"));
  EXPECT_THAT(run("__shared__ int s; if (t == 0) s = 0; __threadfence_block(); atomicAdd(&s, 1);"), race);
  EXPECT_THAT(run("__shared__ int s; if (t == 0) s = 0; __syncthreads(); atomicAdd(&s, 0); __threadfence();"
                  "if (t == 0) atomicAdd(out, s);"),
              race);
  const auto handedOver = [](const std::string& fence, const std::string& word) {
    return run("if (t > 0) return; out[2 + blockIdx.x] = 3;" + fence + "; atomicAdd(" + word +
                   ", 0); if (blockIdx.x == 1) out[4] = out[2];",
               "out[2] = out[3] = out[4] = 3");
  };
  EXPECT_THAT(handedOver("__threadfence()", "out"), IsEmpty());
  EXPECT_THAT(handedOver("__threadfence_block()", "out"), race);
  EXPECT_THAT(handedOver("__threadfence()", "out + blockIdx.x"), race);
}

TEST_F(Simulator, ExcusesALoadOnlyWhereItIsTheFirstGuessOfACompareAndSwap) {
  const std::string largest = "out[0] = max(out[0], in[i])";
  EXPECT_THAT(run("int old = *out, guess; do { guess = old; old = atomicCAS(out, guess, max(guess, in[i])); }"
                  "while (guess != old);",
                  largest),
              IsEmpty());
  EXPECT_THAT(run("if (in[i] > *out) atomicExch(out, in[i]);", largest), Contains(StartsWith("race")));
}

TEST_F(Simulator, FindsWhatAGpuWouldAnswerDifferently) {
  EXPECT_THAT(run("out[i] = 1u << t;", "out[i] = 1u << i % 32"),
              ElementsAre(AllOf(StartsWith("wrong-value 3"), HasSubstr("thread 32"), HasSubstr("shifts"))));
  EXPECT_THAT(run("const unsigned cell = in[i] - 2000.f; out[i] = cell < 1000;"),
              ElementsAre(AllOf(StartsWith("wrong-value 3"), HasSubstr("converts a float"))));
  const std::string sign = "const auto sign = [](int v) { if (v < 0) return -1; else if (v > 0) return 1; };";
  EXPECT_THAT(run(sign + "out[i] = sign(in[i]);", "out[i] = 1"), IsEmpty());
  EXPECT_THAT(run(sign + "out[i] = sign(0);"), ElementsAre(HasSubstr("without returning")));
}

TEST_F(Simulator, FailsAKernelWhoseVariablesAreTooLarge) {
  for (const std::string space : {"__shared__", "static __device__"})
    EXPECT_THAT(run(space + " int big[33554432]; big[i] = 0;"), ElementsAre(StartsWith("compile"))) << space;
}

TEST_F(Simulator, FindsARaceExactlyWhereBruteForceDoes) {
  constexpr int kSteps = 4;
  int races = 0;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    Random random(seed);
    // In each step, two threads read or write one word, and a barrier may follow.
    std::string body = "__shared__ int s[3]; if (t < 3) s[t] = -1; __syncthreads(); int own = 0;\n";
    std::vector<std::array<std::uint64_t, 4>> made;
    std::uint64_t blockEpoch = 0;
    std::vector<std::uint64_t> warpEpochs;
    for (int step = 0, warpEpoch = 0; step < 2 * kSteps; ++step) {
      const auto [thread, word, writes] =
          std::array{random.below(4) * 16, random.below(3), random.below(3) / 2};
      body += fmt::format(
          fmt::runtime(writes != 0 ? "if (t == {}) s[{}] = {};\n" : "if (t == {}) own += s[{}];\n"), thread,
          word, step);
      made.push_back({thread, word, writes, blockEpoch});
      warpEpochs.push_back(warpEpoch);
      const std::uint64_t sync = random.below(4);
      body += std::array{"__syncthreads();", "__syncwarp();", "", ""}.at(sync);
      blockEpoch += sync == 0 ? 1 : 0;
      warpEpoch += sync == 1 ? 1 : 0;
    }
    bool racy = false;
    for (std::size_t a = 0; a < made.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const bool ordered = made[a][0] == made[b][0] || made[a][3] != made[b][3] ||
                             (made[a][0] / 32 == made[b][0] / 32 && warpEpochs[a] != warpEpochs[b]);
        racy |= !ordered && made[a][1] == made[b][1] && made[a][2] + made[b][2] > 0;
      }
    }
    EXPECT_EQ(!run(body).empty(), racy) << body;
    races += racy ? 1 : 0;
  }
  EXPECT_THAT(races, testing::AllOf(testing::Gt(3), testing::Lt(21)));
}

TEST_F(Simulator, FindsAccessesOutOfBounds) {
  EXPECT_THAT(run("const int v = in[i - 1];"),
              ElementsAre(StartsWith("out-of-bounds 3: With n 128: thread 0 of block 0 reads in[-1]")));
  EXPECT_THAT(run("__shared__ int s[8][8];\ns[0][t] = 1;"),
              ElementsAre(AllOf(StartsWith("out-of-bounds 4"), HasSubstr("index 8"))));
  EXPECT_THAT(run("__shared__ int a[64], b[64]; int* p = a;\np[t + 1] = 1; b[t] = 0; __syncthreads(); out[i] "
                  "= 0 * a[1];"),
              ElementsAre(AllOf(StartsWith("out-of-bounds 4"), HasSubstr("element 64 of a"))));
  EXPECT_THAT(run("int own[4] = {};\nown[t] = 1;"), ElementsAre(StartsWith("out-of-bounds 4")));
  EXPECT_THAT(run("const int4 v = *(const int4*)(in + 1);"), ElementsAre(HasSubstr("no multiple of 16")));
  EXPECT_THAT(findingsOf(checked(plainExercise(""), plainKernel("extern __shared__ int s[]; s[t] = 1;"),
                                 kSimulatorBackend, {.sharedBytes = 252})),
              ElementsAre(HasSubstr("thread 63 of block 0 writes element 63 of the dynamic")));
}

TEST_F(Simulator, SeesStructsThatGoStraightIntoAndOutOfCalls) {
  const auto with = [](const std::string& body) {
    return findingsOf(checked(plainExercise("out[i] = 0"),
                              plainKernel(body,
                                          "struct Pair { int a, b; __device__ Pair twin() const { return {a, "
                                          "a}; } }; __device__ Pair zeros() { return {}; }"
                                          "__device__ int first(Pair pair) { return pair.a; }")));
  };
  for (const char* stray :
       {"((int2*)out)[i] = make_int2(0, 0);", "((Pair*)out)[i] = zeros();",
        "((Pair*)out)[i] = Pair{}.twin();", "first(((const Pair*)in)[i]);",
        "((int2*)out)[i] = __ldg((const int2*)in);", "__stcs((int2*)out + i, make_int2(0, 0));"})
    EXPECT_THAT(with(stray), Contains(StartsWith("out-of-bounds 3"))) << stray;
  EXPECT_THAT(findingsOf(checked(
                  plainExercise("out[i] = i % 5"),
                  plainKernel("out[i] = depth(i % 5);",
                              "__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }"))),
              IsEmpty());
}

TEST_F(Simulator, FindsUninitialisedSharedMemory) {
  EXPECT_THAT(run("__shared__ int s[64]; if (i < 100) s[t] = 0; __syncthreads();\n\nconst "
                  "int v = s[t];"),
              Contains(AllOf(StartsWith("uninitialised 5"), HasSubstr("thread 36 of block 1"))));
  EXPECT_THAT(run("__shared__ int count;\natomicAdd(&count, 1);"),
              ElementsAre(StartsWith("uninitialised 4")));
  EXPECT_THAT(run("int sum; sum += 0; out[i] = sum;"), ElementsAre(StartsWith("wrong-value 3")));
}

TEST_F(Simulator, FindsDivergentBarriers) {
  EXPECT_THAT(run("if (t >= 40) return;\n__syncthreads();"),
              ElementsAre(AllOf(StartsWith("barrier 4"), HasSubstr("thread 40 of block 0 has returned"))));
  EXPECT_THAT(run("if (t < 32) __syncthreads();\nelse __syncthreads();"),
              ElementsAre(AllOf(StartsWith("barrier 3"), HasSubstr("line 4"))));
  EXPECT_THAT(run("if (t < 16) __syncwarp();\n__syncthreads();"),
              ElementsAre(AllOf(StartsWith("barrier 3"), HasSubstr("thread 16"))));
  EXPECT_THAT(run("if (t % 32 >= 20) return;\n__shfl_down_sync(all, t, 1);"),
              ElementsAre(AllOf(StartsWith("barrier 4"), HasSubstr("lane 20"))));
  EXPECT_THAT(
      run("if (blockIdx.x == 1) return; __syncthreads(); if (t >= 32) return; __shfl_down_sync(all, t, 1);"),
      IsEmpty());
}

TEST_F(Simulator, SaysWhatItLacksAndWhatCrashed) {
  EXPECT_THAT(run(R"(asm volatile("membar.gl;");)"),
              ElementsAre(AllOf(StartsWith("compile 3"), HasSubstr("lacks inline PTX"))));
  EXPECT_THAT(run("__half h;"), ElementsAre(HasSubstr("lacks half precision")));
  EXPECT_THAT(run("__shared__ int big[20000]; big[t] = 0;"),
              ElementsAre(HasSubstr("49,152 bytes of shared memory")));
  EXPECT_THAT(run("out[i] = in[i] / (n - 128);"),
              ElementsAre(AllOf(StartsWith("wrong-value 3"), HasSubstr("by zero"))));
  EXPECT_THAT(run("int big[1000000]; big[t] = 0;"), ElementsAre(HasSubstr("stack")));
  EXPECT_THAT(run("assert(i != 70);"),
              ElementsAre(HasSubstr("thread 6 of block 1 fails the assertion i != 70")));
  const auto whole = [](const std::string& source) { return findingsOf(checked(plainExercise(""), source)); };
  EXPECT_THAT(whole("void k(const int*, int*, int) {}"), ElementsAre(HasSubstr("must define __global__")));
  EXPECT_THAT(whole(plainKernel("getpid();", R"(extern "C" int getpid();)")),
              ElementsAre(HasSubstr("getpid")));
  EXPECT_THAT(whole(plainKernel("") + "int main() {\nk<<<1, 1>>>(0, 0, 0); }"),
              ElementsAre(AllOf(StartsWith("compile 6"), HasSubstr("launches"))));
  EXPECT_THAT(messageOf([] { reportOn("", "out[i - 1000000] = 1"); }), HasSubstr("reference.cu"));
}

TEST_F(Simulator, CountsSectorsAndConflictsAsBruteForceDoes) {
  const std::vector strides{0, 1, 2, 3, 4, 8, 12, 16, 32, 33};
  std::string body =
      "__shared__ int s[2048]; for (int j = t; j < 2048; j += 64) s[j] = 0; __syncthreads(); if (i >= 32) "
      "return; int v;";
  for (const int stride : strides) body += fmt::format("\nv = in[t * {0} + 5] + s[t * {0}];", stride);
  const LabReport report = reportOn(body, "", 1088);
  int line = 3;
  for (const int stride : strides) {
    std::set<int> sectors;
    std::array<std::set<int>, 32> banks;
    for (int lane = 0; lane < 32; ++lane) {
      sectors.insert((lane * stride + 5) / 8);
      banks.at(lane * stride % 32).insert(lane * stride);
    }
    const LineCounts counts = countsAt(report, ++line);
    EXPECT_EQ(std::pair(counts.requests, counts.loadSectors), std::pair(1UL, sectors.size())) << stride;
    EXPECT_EQ(counts.bankConflicts + 1, std::ranges::max(banks, {}, &std::set<int>::size).size()) << stride;
  }
}

TEST_F(Simulator, CountsAValueThatIsNamedTwiceOnce) {
  const LabReport report = reportOn("int table[1000]; table[in[i]] = in[i] * in[i];");
  EXPECT_EQ(countsAt(report, 3).loadSectors, 16);
}

TEST_F(Simulator, CountsIdleLanesAndLetsThemMeetAgain) {
  const LabReport report = reportOn(R"(int v = 0;
      if (t % 4 == 0)
        v = in[i] < 0;
      for (int j = 0; j < t % 2 * 3; ++j)
        v += in[j] < 0;
      out[i] = v;
      const int3 three = ((const int3*)in)[t % 32];)");
  EXPECT_DOUBLE_EQ(countsAt(report, 5).idleShare(), 0.75);
  EXPECT_DOUBLE_EQ(countsAt(report, 7).idleShare(), 0.5);
  EXPECT_EQ(countsAt(report, 8).idleShare(), 0);
  EXPECT_EQ(countsAt(report, 8).requests, 4);
  EXPECT_EQ(countsAt(report, 8).storeSectors, 16);
  EXPECT_EQ(countsAt(report, 9).requests, 3 * 4);
  EXPECT_EQ(countsAt(report, 9).loadSectors, 3 * 4 * 12);
}

}  // namespace
}  // namespace voxelscope::test
