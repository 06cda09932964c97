// Four floats a thread, by 16-byte loads and stores.
#pragma lab block(256) items(4)

__device__ float mix(float a, float b) {
  return 0.75f * a + 0.25f * b;
}

__global__ void blend(const float* a, const float* b, float* out, int width,
                      int height) {
  const int quad =
      (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  const int count = width * height;
  if (4 * quad + 4 <= count) {
    const float4 p = reinterpret_cast<const float4*>(a)[quad];
    const float4 q = reinterpret_cast<const float4*>(b)[quad];
    reinterpret_cast<float4*>(out)[quad] = make_float4(
        mix(p.x, q.x), mix(p.y, q.y), mix(p.z, q.z), mix(p.w, q.w));
    return;
  }
  for (int i = 4 * quad; i < count; ++i) out[i] = mix(a[i], b[i]);
}
