void reference(const uchar3* bgr, uchar3* rgb, int width, int height) {
  for (int i = 0; i < width * height; ++i)
    rgb[i] = make_uchar3(bgr[i].z, bgr[i].y, bgr[i].x);
}
