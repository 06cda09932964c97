void reference(const uchar3* rgb, unsigned char* out, int width,
               int height) {
  for (int i = 0; i < width * height; ++i)
    out[i] =
        (9798 * rgb[i].x + 19235 * rgb[i].y + 3735 * rgb[i].z + 16384) >>
        15;
}
