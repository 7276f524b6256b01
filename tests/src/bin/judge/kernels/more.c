/* Further loop shapes: other strides, widths and directions, nests, and several exits. */
#include <stddef.h>
#include <stdint.h>

struct vertex { float position[3], normal[3]; int32_t material; };

int64_t dot(const int32_t *x, const int16_t *y, int n) {
  int64_t sum = 0;
  for (int i = 0; i < n; i++) sum += (int64_t)x[i] * y[i];
  return sum;
}
void stencil(double *out, const double *in, long n) {
  for (long i = 1; i < n - 1; i++) out[i] = in[i - 1] + 2 * in[i] + in[i + 1];
}
void transpose(int n, int m, float *out, const float *in) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) out[j * n + i] = in[i * m + j];
}
void histogram(uint32_t *bins, const uint8_t *data, size_t n) {
  for (size_t i = 0; i < n; i++) bins[data[i]]++;
}
double strided_sum(const double *x, long n, long stride) {
  double sum = 0;
  for (long i = 0; i < n; i++) sum += x[i * stride];
  return sum;
}
void interleave(int16_t *out, const int16_t *left, const int16_t *right, int n) {
  for (int i = 0; i < n; i++) {
    out[2 * i] = left[i];
    out[2 * i + 1] = right[i];
  }
}
void prefix_sums(int64_t *sums, const int32_t *x, unsigned n) {
  int64_t sum = 0;
  for (unsigned i = 0; i < n; i++) sums[i] = sum += x[i];
}
void scale_vertices(struct vertex *v, int n, float factor) {
  for (int i = 0; i < n; i++)
    for (int axis = 0; axis < 3; axis++) v[i].position[axis] *= factor;
}
void fir(float *out, const float *in, const float *taps, int n, int length) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < length; k++) sum += in[i + k] * taps[length - 1 - k];
    out[i] = sum;
  }
}
float horner(const float *coefficients, int degree, float x) {
  float sum = 0;
  for (int i = degree; i >= 0; i--) sum = sum * x + coefficients[i];
  return sum;
}
int compare(const uint16_t *x, const uint16_t *y, int n) {
  for (int i = 0; i < n; i++)
    if (x[i] != y[i]) return x[i] - y[i];
  return 0;
}
void every_third(int32_t *x, int from, int to) {
  for (int i = from; i < to; i += 3) x[i] ^= i;
}
void gather(double *out, const double *table, const int32_t *index, size_t n) {
  for (size_t i = 0; i < n; i++) out[i] = table[index[i]];
}
int64_t trace(const int64_t (*matrix)[37], int n) {
  int64_t sum = 0;
  for (int i = 0; i < n; i++) sum += matrix[i][i];
  return sum;
}
void reverse(int32_t *x, long n) {
  for (long i = 0, j = n - 1; i < j; i++, j--) {
    int32_t kept = x[i];
    x[i] = x[j];
    x[j] = kept;
  }
}
int keep_odd(int32_t *out, const int32_t *in, int n) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (in[i] & 1) out[kept++] = in[i];
  return kept;
}
