// Times NPP on the Image workspace's filters, as `voxelscope-cli image` times its own kernels: by CUDA
// events, with the image on the device and the L2 cache flushed before each run.
//
//   convert image.png rgb:image.rgb
//   nvcc -O2 npp.cu -lnppc -lnppicc -lnppif -lnppist -o npp && ./npp image.rgb 7680 4320
//
// NPP's Gaussian has other weights than OpenCV's and repeats the border, so only the times can be compared.

#include <npp.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <vector>

#define CHECK(call) check(static_cast<int>(call), #call)

namespace {

void check(int status, const char* call) {
  if (status == 0) return;
  std::fprintf(stderr, "%s failed with %d\n", call, status);
  std::exit(1);
}

std::shared_ptr<Npp8u> onDevice(std::size_t bytes) {
  Npp8u* memory = nullptr;
  CHECK(cudaMalloc(&memory, bytes));
  return {memory, [](Npp8u* owned) { CHECK(cudaFree(owned)); }};
}

template <class Work>
void report(const char* name, std::size_t flushedBytes, const Work& work) {
  const auto filler = onDevice(flushedBytes);
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&end));
  std::vector<float> times(51);
  for (float& ms : times) {
    CHECK(cudaMemsetAsync(filler.get(), 0, flushedBytes));
    CHECK(cudaEventRecord(start));
    work();
    CHECK(cudaEventRecord(end));
    CHECK(cudaEventSynchronize(end));
    CHECK(cudaEventElapsedTime(&ms, start, end));
  }
  CHECK(cudaEventDestroy(start));
  CHECK(cudaEventDestroy(end));
  std::sort(times.begin(), times.end());
  std::printf("%-28s %8.1f us\n", name, 1000 * times[times.size() / 2]);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return std::fputs("usage: npp IMAGE.rgb WIDTH HEIGHT\n", stderr), 2;
  const NppiSize size{std::atoi(argv[2]), std::atoi(argv[3])};
  std::vector<char> pixels(std::size_t{3} * size.width * size.height);
  if (!std::ifstream(argv[1], std::ios::binary).read(pixels.data(), pixels.size()))
    check(1, "reading the image");

  cudaDeviceProp card{};
  CHECK(cudaGetDeviceProperties(&card, 0));
  const NppStreamContext context{nullptr,
                                 0,
                                 card.multiProcessorCount,
                                 card.maxThreadsPerMultiProcessor,
                                 card.maxThreadsPerBlock,
                                 card.sharedMemPerBlock,
                                 card.major,
                                 card.minor,
                                 0,
                                 0};
  std::size_t scratchBytes = 0;
  CHECK(nppiHistogramEvenGetBufferSize_8u_C1R_Ctx(size, 257, &scratchBytes, context));
  const auto in = onDevice(pixels.size());
  const auto out = onDevice(pixels.size());
  const auto bins = onDevice(256 * sizeof(Npp32s));
  const auto scratch = onDevice(scratchBytes);
  CHECK(cudaMemcpy(in.get(), pixels.data(), pixels.size(), cudaMemcpyHostToDevice));

  const int step = 3 * size.width;
  const std::size_t flushed = 2 * static_cast<std::size_t>(card.l2CacheSize);
  const auto count = [&] {
    CHECK(nppiHistogramEven_8u_C1R_Ctx(out.get(), size.width, size, reinterpret_cast<Npp32s*>(bins.get()),
                                       257, 0, 256, scratch.get(), context));
  };
  report("blur, 5 x 5", flushed, [&] {
    CHECK(nppiFilterGaussBorder_8u_C3R_Ctx(in.get(), step, size, {0, 0}, out.get(), step, size,
                                           NPP_MASK_SIZE_5_X_5, NPP_BORDER_REPLICATE, context));
  });
  report("grey, and then its histogram", flushed, [&] {
    CHECK(nppiRGBToGray_8u_C3C1R_Ctx(in.get(), step, out.get(), size.width, size, context));
    count();
  });
  report("the grey's histogram alone", flushed, count);
}
