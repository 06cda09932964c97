// Eight lanes share a voxel, so that they load neighbouring points. They
// measure from its first point, which takes one pass.
#pragma lab block(8, 16) items(2)

__device__ float sumOfEight(float value) {
  for (int step = 4; step > 0; step /= 2)
    value += __shfl_xor_sync(0xffffffff, value, step);
  return value;
}

__global__ void covariance(const float3* points, const int* ends,
                           float* out, int voxels) {
  const int v = blockIdx.x * 16 + threadIdx.y;
  const int first = v == 0 || v >= voxels ? 0 : ends[v - 1];
  const int end = v < voxels ? ends[v] : 0;
  const float3 origin = first < end ? points[first] : make_float3(0, 0, 0);

  float sums[9] = {};
  for (int i = first + threadIdx.x; i < end; i += 8) {
    const float3 p = points[i];
    const float x = p.x - origin.x;
    const float y = p.y - origin.y;
    const float z = p.z - origin.z;
    const float terms[9] = {x * x, x * y, x * z, y * y, y * z,
                            z * z, x,     y,     z};
    for (int k = 0; k < 9; ++k) sums[k] += terms[k];
  }
  const float share = 1.0f / max(end - first, 1);
  for (int k = 0; k < 9; ++k) sums[k] = sumOfEight(sums[k]) * share;

  const float x = sums[6];
  const float y = sums[7];
  const float z = sums[8];
  const float squares[6] = {x * x, x * y, x * z, y * y, y * z, z * z};
  float own = 0;
  for (int k = 0; k < 6; ++k)
    own = threadIdx.x == k ? sums[k] - squares[k] : own;
  if (v < voxels && threadIdx.x < 6) out[6 * v + threadIdx.x] = own;
}
