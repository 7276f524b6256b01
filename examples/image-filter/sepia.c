/* A kernel is a plain function that computes one pixel. */
#include <stdint.h>

static uint32_t clamp(uint32_t channel) { return channel > 255 ? 255 : channel; }

/* A pixel has red in its lowest byte, then green and blue. */
uint32_t sepia(uint32_t pixel) {
  uint32_t r = pixel & 255, g = pixel >> 8 & 255, b = pixel >> 16 & 255;
  return clamp((101 * r + 197 * g + 48 * b) >> 8) |
         clamp((89 * r + 176 * g + 43 * b) >> 8) << 8 |
         clamp((70 * r + 137 * g + 34 * b) >> 8) << 16;
}
