// Voxelscope's pooling between two networks, on device memory and this program's own stream. Two small
// kernels stand in for the networks: with TensorRT, each would be a call of enqueueV3 on the same stream.

#include "kernels/bev_pooler.hpp"

#include <cmath>
#include <iostream>
#include <stdexcept>

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

std::shared_ptr<float> onDevice(std::size_t values) {
  float* memory = nullptr;
  check(cudaMalloc(&memory, values * sizeof(float)));
  return {memory, cudaFree};
}

__global__ void backbone(float* values, int count, float value) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = value;
}

__global__ void head(const float* map, int cells, float* total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < cells) atomicAdd(total, map[i]);
}

int main(int argc, char** argv) try {
  constexpr int kChannels = 64, kRows = 8, kColumns = 22;
  const voxelscope::Rig rig = voxelscope::openRig(argc > 1 ? argv[1] : "sample:street");
  const voxelscope::BevSettings settings = voxelscope::settingsOf(voxelscope::Convention::Lss);
  const int pixels = rig.cameras.size() * kRows * kColumns;
  const int depths = settings.depthSamples().size();

  // Once for a calibration.
  voxelscope::BevPooler pooler(rig, settings, {rig.cameras.size(), kChannels, kRows, kColumns});
  const int cells = pooler.mapShape()[1] * pooler.mapShape()[2];
  const auto features = onDevice(pixels * kChannels), weights = onDevice(pixels * depths);
  const auto map = onDevice(cells * kChannels), total = onDevice(1);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

  // For each frame. Nothing waits until the end.
  for (int frame = 1; frame <= 3; ++frame) {
    backbone<<<pixels * kChannels / 256 + 1, 256, 0, stream>>>(features.get(), pixels * kChannels, frame);
    backbone<<<pixels * depths / 256 + 1, 256, 0, stream>>>(weights.get(), pixels * depths, 1);
    pooler.pool(features.get(), weights.get(), map.get(), stream);
    check(cudaMemsetAsync(total.get(), 0, sizeof(float), stream));
    head<<<cells / 256 + 1, 256, 0, stream>>>(map.get(), cells, total.get());
    check(cudaGetLastError());
    float sum = 0;
    check(cudaMemcpyAsync(&sum, total.get(), sizeof sum, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    std::cout << "Frame " << frame << ": " << sum / frame << " of " << pixels * depths
              << " samples landed in the grid\n";
  }
  check(cudaStreamDestroy(stream));
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
