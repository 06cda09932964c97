__global__ void sum(const int* values, int* total, int count) {
  __shared__ int partial[256];

  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  partial[t] = i < count ? values[i] : 0;
  __syncthreads();

  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, partial[0]);
}
