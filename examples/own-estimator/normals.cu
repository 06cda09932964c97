// Voxel normals in CUDA, as a side for Voxelscope. Change it, build it again, and watch the window follow:
//
//   nvcc -O2 normals.cu -o normals
//   voxelscope scan.pcd --against 'run:./normals {input} {output} {voxel} {radius}'

#include <array>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#define CHECK(call)                                                     \
  if (const cudaError_t error = (call); error != cudaSuccess) {         \
    std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(error)); \
    return 1;                                                           \
  }

// Jacobi's method turns the matrix until it is diagonal. The turns, multiplied up, are its eigenvectors.
__device__ float3 leastEigenvector(double a[3][3]) {
  double v[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (int turn = 0; turn < 18; ++turn) {
    const int p = turn % 3, q = (p + 1) % 3;
    const double angle = a[p][q] == 0 ? 0 : atan(2 * a[p][q] / (a[q][q] - a[p][p])) / 2;
    const auto rotate = [c = cos(angle), s = sin(angle)](double& x, double& y) {
      const double turned = c * x - s * y;
      y = s * x + c * y;
      x = turned;
    };
    for (int k = 0; k < 3; ++k) rotate(a[k][p], a[k][q]);
    for (int k = 0; k < 3; ++k) rotate(a[p][k], a[q][k]);
    for (int k = 0; k < 3; ++k) rotate(v[k][p], v[k][q]);
  }
  int least = a[1][1] < a[0][0] ? 1 : 0;
  if (a[2][2] < a[least][least]) least = 2;
  return make_float3(v[0][least], v[1][least], v[2][least]);
}

// Each thread looks at every centroid. A grid of cells would be the first thing to add.
__global__ void fit(const float3* centroids, int count, float radius, float3 viewpoint, float3* normals) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float3 at = centroids[i];
  double sum[3] = {}, covariance[3][3] = {};
  int found = 0;
  for (int j = 0; j < count; ++j) {
    const float d[3] = {centroids[j].x - at.x, centroids[j].y - at.y, centroids[j].z - at.z};
    if (d[0] * d[0] + d[1] * d[1] + d[2] * d[2] >= radius * radius) continue;
    ++found;
    for (int k = 0; k < 3; ++k) sum[k] += d[k];
    for (int k = 0; k < 9; ++k) covariance[k / 3][k % 3] += 1.0 * d[k / 3] * d[k % 3];
  }
  for (int k = 0; k < 9; ++k) covariance[k / 3][k % 3] -= sum[k / 3] * sum[k % 3] / found;
  const float3 n = found < 3 ? make_float3(NAN, NAN, NAN) : leastEigenvector(covariance);
  const bool away = n.x * (viewpoint.x - at.x) + n.y * (viewpoint.y - at.y) + n.z * (viewpoint.z - at.z) < 0;
  normals[i] = away ? make_float3(-n.x, -n.y, -n.z) : n;
}

std::vector<float3> readCentroids(const char* path, float voxel, float3& viewpoint) {
  std::ifstream file(path, std::ios::binary);
  for (std::string line; std::getline(file, line) && line != "DATA binary";)
    std::sscanf(line.c_str(), "VIEWPOINT %f %f %f", &viewpoint.x, &viewpoint.y, &viewpoint.z);
  std::map<std::array<float, 3>, std::array<double, 4>> cells;
  const float inverse = 1 / voxel;
  for (float3 p; file.read(reinterpret_cast<char*>(&p), sizeof p);) {
    auto& sum = cells[{std::floor(p.x * inverse), std::floor(p.y * inverse), std::floor(p.z * inverse)}];
    sum = {sum[0] + p.x, sum[1] + p.y, sum[2] + p.z, sum[3] + 1};
  }
  std::vector<float3> centroids;
  for (const auto& [cell, sum] : cells)
    centroids.push_back(make_float3(sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3]));
  return centroids;
}

int main(int argc, char** argv) {
  if (argc != 5) return std::fputs("usage: normals INPUT.pcd OUTPUT VOXEL RADIUS\n", stderr), 2;
  float3 viewpoint{};
  const std::vector<float3> centroids = readCentroids(argv[1], std::stof(argv[3]), viewpoint);
  const int count = centroids.size();
  const size_t bytes = count * sizeof(float3);
  float3* device = nullptr;
  cudaEvent_t start, end;
  CHECK(cudaMalloc(&device, 2 * bytes));
  CHECK(cudaMemcpy(device, centroids.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&end));
  CHECK(cudaEventRecord(start));
  fit<<<(count + 127) / 128, 128>>>(device, count, std::stof(argv[4]), viewpoint, device + count);
  CHECK(cudaGetLastError());
  CHECK(cudaEventRecord(end));
  std::vector<float3> normals(count);
  CHECK(cudaMemcpy(normals.data(), device + count, bytes, cudaMemcpyDeviceToHost));
  float ms = 0;
  CHECK(cudaEventElapsedTime(&ms, start, end));
  std::printf("voxelscope-time kernel %f\n", ms);

  std::ofstream output(argv[2]);
  output.precision(9);
  output << "x y z nx ny nz\n";
  for (int i = 0; i < count; ++i) {
    const float3 c = centroids[i], n = normals[i];
    output << c.x << ' ' << c.y << ' ' << c.z << ' ' << n.x << ' ' << n.y << ' ' << n.z << '\n';
  }
  return output.flush() ? 0 : 1;
}
