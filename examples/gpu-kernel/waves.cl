// Written for any memory, so it asks at run time where its samples are.
__attribute__((noinline)) static float damping(const float *sample) {
  global const float *shared = to_global(sample);
  return shared ? exp(-*shared) : 1.0f;
}

// Adds up one row of damped waves.
kernel void waves(global float *sums, global const float *phases, global const float *ages, int count) {
  size_t row = get_global_id(0);
  float sum = 0.0f;
  for (int at = 0; at < count; at++)
    sum += sin(phases[row * count + at]) * damping(&ages[3 * at]);
  sums[row] = clamp(sum, -1.0f, 1.0f);
}
