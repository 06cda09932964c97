__global__ void sum(const int* values, int* total, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;

  // TODO: this is a load, an addition and a store, and other threads come
  // between them.
  if (i < count) *total += values[i];
}
