__device__ int cellOf(float coordinate, float voxel) {
  return (int)floorf(coordinate / voxel) + 512;
}

__global__ void voxel_keys(const float3* points, unsigned int* keys,
                           float voxel, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;

  const float3 point = points[i];
  const int x = cellOf(point.x, voxel);
  const int y = cellOf(point.y, voxel);
  const int z = cellOf(point.z, voxel);
  const bool inside = min(x, min(y, z)) >= 0 && max(x, max(y, z)) < 1024;
  keys[i] = inside ? x | y << 10 | z << 20 : 0xffffffff;
}
