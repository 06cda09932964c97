// Each thread adds 32 values by itself, in 16-byte loads. Shuffles then add
// within a warp, with no shared memory.
#pragma lab block(256) items(32)

__global__ void sum(const int* values, int* total, int count) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  int own = first < count % 4 ? values[count - 1 - first] : 0;
#pragma unroll 8
  for (int i = first; i < count / 4; i += gridDim.x * blockDim.x) {
    const int4 four = reinterpret_cast<const int4*>(values)[i];
    own += four.x + four.y + four.z + four.w;
  }
  for (int step = 16; step > 0; step /= 2)
    own += __shfl_down_sync(0xffffffff, own, step);

  __shared__ int warps[8];
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = own;
  __syncthreads();
  if (threadIdx.x > 0) return;
  for (int warp = 1; warp < 8; ++warp) own += warps[warp];
  atomicAdd(total, own);
}
