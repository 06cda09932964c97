// Four points a thread, which are three 16-byte loads and one store.
#pragma lab block(256) items(4)

__device__ unsigned keyOf(float px, float py, float pz, float voxel) {
  const unsigned x = __float2int_rd(px / voxel) + 512;
  const unsigned y = __float2int_rd(py / voxel) + 512;
  const unsigned z = __float2int_rd(pz / voxel) + 512;
  return (x | y | z) < 1024 ? x | y << 10 | z << 20 : 0xffffffff;
}

__global__ void voxel_keys(const float3* points, unsigned int* keys,
                           float voxel, int count) {
  const int quad = blockIdx.x * blockDim.x + threadIdx.x;
  if (4 * quad + 4 <= count) {
    const float4* floats =
        reinterpret_cast<const float4*>(points) + 3 * quad;
    const float4 a = floats[0];
    const float4 b = floats[1];
    const float4 c = floats[2];
    reinterpret_cast<uint4*>(keys)[quad] = make_uint4(
        keyOf(a.x, a.y, a.z, voxel), keyOf(a.w, b.x, b.y, voxel),
        keyOf(b.z, b.w, c.x, voxel), keyOf(c.y, c.z, c.w, voxel));
    return;
  }
  for (int i = 4 * quad; i < count; ++i)
    keys[i] = keyOf(points[i].x, points[i].y, points[i].z, voxel);
}
