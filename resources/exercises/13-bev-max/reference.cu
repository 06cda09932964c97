void reference(const float* features, const int* cells, float* map,
               int channels, int samples) {
  for (int sample = 0; sample < samples; ++sample) {
    if (cells[sample] < 0) continue;
    for (int channel = 0; channel < channels; ++channel) {
      float& best = map[cells[sample] * channels + channel];
      best = fmaxf(best, features[sample * channels + channel]);
    }
  }
}
