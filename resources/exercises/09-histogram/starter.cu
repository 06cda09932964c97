__global__ void histogram(const unsigned char* values, unsigned int* bins,
                          int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;

  // TODO: two threads with the same value lose a count.
  if (i < count) bins[values[i]] += 1;
}
