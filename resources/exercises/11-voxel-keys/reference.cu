void reference(const float3* points, unsigned int* keys, float voxel,
               int count) {
  for (int i = 0; i < count; ++i) {
    const int x = (int)floorf(points[i].x / voxel) + 512;
    const int y = (int)floorf(points[i].y / voxel) + 512;
    const int z = (int)floorf(points[i].z / voxel) + 512;
    const bool inside =
        x >= 0 && x < 1024 && y >= 0 && y < 1024 && z >= 0 && z < 1024;
    keys[i] = inside ? x + 1024 * (y + 1024 * z) : 0xffffffff;
  }
}
