__global__ void scan(const int* values, int* sums, int count) {
  __shared__ int running[256];

  const int t = threadIdx.x;
  const int i = blockIdx.x * 256 + t;
  running[t] = i < count ? values[i] : 0;
  __syncthreads();

  for (int step = 1; step < 256; step *= 2) {
    const int earlier = t >= step ? running[t - step] : 0;
    __syncthreads();
    running[t] += earlier;
    __syncthreads();
  }
  if (i < count) sums[i] = running[t];
}
