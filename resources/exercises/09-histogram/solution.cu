__global__ void histogram(const unsigned char* values, unsigned int* bins,
                          int count) {
  __shared__ unsigned int counts[256];

  counts[threadIdx.x] = 0;
  __syncthreads();

  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&counts[values[i]], 1);
  __syncthreads();

  if (counts[threadIdx.x] > 0)
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}
