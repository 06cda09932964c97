__device__ int cellOf(float coordinate, float voxel) {
  return (int)(coordinate / voxel) + 512;  // TODO: try it below zero.
}

__global__ void voxel_keys(const float3* points, unsigned int* keys,
                           float voxel, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;

  const float3 point = points[i];
  keys[i] = cellOf(point.x, voxel);  // TODO: y, z and the grid's bounds.
}
