void reference(const float3* points, const int* ends, float* out,
               int voxels) {
  for (int v = 0; v < voxels; ++v) {
    const int first = v == 0 ? 0 : ends[v - 1];
    const double count = max(ends[v] - first, 1);
    double mean[3] = {};
    for (int i = first; i < ends[v]; ++i) {
      mean[0] += points[i].x / count;
      mean[1] += points[i].y / count;
      mean[2] += points[i].z / count;
    }
    double sums[6] = {};
    for (int i = first; i < ends[v]; ++i) {
      const double x = points[i].x - mean[0];
      const double y = points[i].y - mean[1];
      const double z = points[i].z - mean[2];
      const double products[6] = {x * x, x * y, x * z, y * y, y * z, z * z};
      for (int k = 0; k < 6; ++k) sums[k] += products[k];
    }
    for (int k = 0; k < 6; ++k) out[6 * v + k] = sums[k] / count;
  }
}
