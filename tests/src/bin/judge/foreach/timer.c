/* Prints each kernel's name and its best nanoseconds a row, expanded and by hand. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { CELLS = 1920, ROWS = 200, ROUNDS = 500 };

struct launch {
  void *in, *out, *usr;
  uint32_t usr_len, x, y, z, lod, face, ar[16];
  void **ins;
  uint32_t *in_steps;
};
typedef void Expanded(struct launch *, uint32_t x1, uint32_t x2, uint32_t in_step, uint32_t out_step);
typedef void ByHand(void **in, void *out, uint32_t x1, uint32_t x2, uint32_t y);

static _Alignas(64) float buffers[5][CELLS];

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

static int compare(const char *name, Expanded *expanded, ByHand *by_hand, uint32_t size) {
  void *in[] = {buffers[0], buffers[1], buffers[2]};
  uint32_t steps[] = {size, size, size};
  struct launch launch = {.in = in[0], .out = buffers[3], .ins = in, .in_steps = steps};
  double best[] = {1e18, 1e18};
  for (int round = 0; round < 2 * ROUNDS; round++) {
    double start = now();
    for (launch.y = 0; launch.y < ROWS; launch.y++)
      round % 2 ? by_hand(in, buffers[3], 0, CELLS, launch.y) : expanded(&launch, 0, CELLS, size, size);
    double time = (now() - start) / ROWS;
    if (time < best[round % 2]) best[round % 2] = time;
    if (round == 0) memcpy(buffers[4], buffers[3], sizeof *buffers);
  }
  printf("%s %.1f %.1f\n", name, best[0], best[1]);
  return memcmp(buffers[3], buffers[4], sizeof *buffers) != 0;
}

#define COMPARE(name, size) ({ \
    extern Expanded name##_row __asm__(#name ".expand"); \
    extern ByHand name##_by_hand; \
    compare(#name, name##_row, name##_by_hand, size); \
  })

int main(void) {
  for (int i = 0; i < 3 * CELLS; i++) buffers[i / CELLS][i % CELLS] = (i * 37 % 101) / 101.0f;
  return COMPARE(brighten, 1) | COMPARE(blend, 4) | COMPARE(dither, 4);
}
