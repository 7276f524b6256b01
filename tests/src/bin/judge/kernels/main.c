/* Calls each kernel once, and prints a hash of all that they computed. */
#include <stdio.h>
#include <string.h>

enum { N = 1000, SIDE = 30, WORDS = 8 * N };
static int32_t storage[3][WORDS] __attribute__((aligned(64)));
static uint64_t hash;

/* Read as floats of either size these are finite, and as indices they are in range. */
static void finish(double result) {
  uint64_t bits;
  memcpy(&bits, &result, sizeof bits);
  hash = hash * 31 + bits;
  for (int array = 0; array < 3; array++)
    for (int i = 0; i < WORDS; i++) {
      hash = hash * 31 + storage[array][i];
      storage[array][i] = i < N / 2 ? i * 7 % N : (i * 7 + array) % N;
    }
}

int main(void) {
  void *a = storage[0], *b = storage[1], *c = storage[2];
  finish(0);
  finish((saxpy(N, 2, a, b), 0));
  finish(total_mass(a, N));
  finish((matmul(SIDE, a, b, c), 0));
  finish((rgb_to_gray(a, b, N), 0));
  finish((reverse_copy(a, b, N), 0));
  finish(find(a, N, 7 * 700 % N));
  finish(dot(a, b, N));
  finish((stencil(a, b, N), 0));
  finish((transpose(SIDE, SIDE + 3, a, b), 0));
  finish((histogram(a, b, N), 0));
  finish(strided_sum(a, N, 3));
  finish((interleave(a, b, c, N), 0));
  finish((prefix_sums(a, b, N), 0));
  finish((scale_vertices(a, N, 3), 0));
  finish((fir(a, b, c, 100, 16), 0));
  finish(horner(a, N, 0.5));
  finish(compare(a, b, 2 * N));
  finish((every_third(a, 5, N), 0));
  finish((gather(a, b, c, N), 0));
  finish(trace(a, 37));
  finish((reverse(a, N), 0));
  finish(keep_odd(a, b, N));
  printf("%llx\n", (unsigned long long)hash);
}
