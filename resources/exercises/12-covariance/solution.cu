__global__ void covariance(const float3* points, const int* ends,
                           float* out, int voxels) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= voxels) return;
  const int first = v == 0 ? 0 : ends[v - 1];
  const int end = ends[v];
  const float share = 1.0f / max(end - first, 1);

  float3 sum = {0, 0, 0};
  for (int i = first; i < end; ++i) {
    const float3 p = points[i];
    sum = {sum.x + p.x, sum.y + p.y, sum.z + p.z};
  }

  float sums[6] = {};
  for (int i = first; i < end; ++i) {
    const float3 p = points[i];
    const float x = p.x - sum.x * share;
    const float y = p.y - sum.y * share;
    const float z = p.z - sum.z * share;
    const float products[6] = {x * x, x * y, x * z, y * y, y * z, z * z};
    for (int k = 0; k < 6; ++k) sums[k] += products[k];
  }
  for (int k = 0; k < 6; ++k) out[6 * v + k] = sums[k] * share;
}
