/* Makes an image, filters it row by row, and writes it to standard output as a PPM file. */
#include <stdint.h>
#include <stdio.h>

enum { WIDTH = 256, HEIGHT = 256 };

/* The `stub` interface of foreach-expand. */
struct launch {
  const void *in;
  void *out, *usr;
  uint32_t usr_len, x, y, z, lod, face, ar[16];
  const void **ins;
  uint32_t *in_steps;
};

/* passmill adds this function. Its name has a dot, so C needs a label for it. */
void sepia_row(const struct launch *, uint32_t x1, uint32_t x2, uint32_t in_step, uint32_t out_step)
    __asm__("sepia.expand");

static uint32_t source[HEIGHT][WIDTH], result[HEIGHT][WIDTH];

int main(void) {
  for (uint32_t y = 0; y < HEIGHT; y++)
    for (uint32_t x = 0; x < WIDTH; x++) source[y][x] = x | y << 8 | 128 << 16;

  for (uint32_t y = 0; y < HEIGHT; y++) {
    struct launch row = {.in = source[y], .out = result[y], .y = y};
    sepia_row(&row, 0, WIDTH, sizeof(uint32_t), sizeof(uint32_t));
  }

  printf("P6 %d %d 255\n", WIDTH, HEIGHT);
  for (uint32_t y = 0; y < HEIGHT; y++)
    for (uint32_t x = 0; x < WIDTH; x++)
      for (int shift = 0; shift < 24; shift += 8) putchar(result[y][x] >> shift & 255);
}
