__global__ void covariance(const float3* points, const int* ends,
                           float* out, int voxels) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= voxels) return;
  const int first = v == 0 ? 0 : ends[v - 1];
  const int end = ends[v];
  const float share = 1.0f / (end - first);  // TODO: it may be empty.

  float3 mean = {0, 0, 0};
  float sums[6] = {};
  for (int i = first; i < end; ++i) {
    const float3 p = points[i];
    mean = {mean.x + p.x * share, mean.y + p.y * share,
            mean.z + p.z * share};
    const float products[6] = {p.x * p.x, p.x * p.y, p.x * p.z,
                               p.y * p.y, p.y * p.z, p.z * p.z};
    for (int k = 0; k < 6; ++k) sums[k] += products[k];
  }

  // TODO: these two are nearly equal.
  const float3 m = mean;
  const float squares[6] = {m.x * m.x, m.x * m.y, m.x * m.z,
                            m.y * m.y, m.y * m.z, m.z * m.z};
  for (int k = 0; k < 6; ++k) out[6 * v + k] = sums[k] * share - squares[k];
}
