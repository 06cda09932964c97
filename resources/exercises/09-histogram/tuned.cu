// 128 values a thread, by 16-byte loads, so that far fewer blocks add their
// counts to the bins.
#pragma lab block(256) items(128)

__device__ void countBytes(unsigned int* counts, unsigned word) {
  for (int shift = 0; shift < 32; shift += 8)
    atomicAdd(&counts[word >> shift & 255], 1);
}

__global__ void histogram(const unsigned char* values, unsigned int* bins,
                          int count) {
  __shared__ unsigned int counts[256];

  counts[threadIdx.x] = 0;
  __syncthreads();

  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  if (first < count % 16) atomicAdd(&counts[values[count - 1 - first]], 1);
  for (int i = first; i < count / 16; i += gridDim.x * blockDim.x) {
    const uint4 words = reinterpret_cast<const uint4*>(values)[i];
    countBytes(counts, words.x);
    countBytes(counts, words.y);
    countBytes(counts, words.z);
    countBytes(counts, words.w);
  }
  __syncthreads();

  if (counts[threadIdx.x] > 0)
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}
