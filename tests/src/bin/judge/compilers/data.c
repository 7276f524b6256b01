/* The kinds of data whose spelling differs between LLVMs, and loops for the passes to change. */

#include <complex.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

typedef float Floats __attribute__((vector_size(16)));
typedef int Ints __attribute__((vector_size(16)));
enum Colour { RED = -1, GREEN, BLUE = 1u << 30 };
struct Large { char tag; double weights[5]; __int128 wide; };
struct __attribute__((packed)) Bits { unsigned low : 3; int middle : 13; enum Colour colour; };
union Pun { float real; unsigned bits; };

float singles[] = {0.1f, -0.0f, 1e-45f, 3.4028235e38f, 16777216.0f, INFINITY, -INFINITY, NAN,
                   __builtin_nanf("1"), __builtin_nansf("")};
double doubles[] = {0.1, 1.5, 5e-324, 1e100, -INFINITY, -NAN, __builtin_nan("0x123")};
long double extended[] = {0.1L, -2.0L, 1e4000L, INFINITY};
__float128 quadruple = 0.3;
__fp16 halves[] = {0.1f, 65504.0f};
const char text[] = "quote \" backslash \\ tab \t \xff";
const char *inside = text + 6;
int grid[12][10] = {{1, -2}};
_Thread_local int calls;
_Atomic long counter;
volatile int ten = 10;
extern int absent __attribute__((weak));
extern int other_name[12][10] __attribute__((alias("grid")));

__attribute__((constructor)) static void start(void) { calls = 100; }

APART struct Large scale(struct Large large, double by) {
  for (int i = 0; i < 5; i++)
    large.weights[i] *= -by;
  large.wide = large.wide * large.wide + calls++;
  return large;
}

APART long columns(int (*restrict rows)[10], const short *restrict steps, int count) {
  long sum = 0;
  for (int column = 0; column < 10; column++)
    for (int row = 0; row < count; row++)
      sum += rows[row][column] += steps[3 * row + column] * column;
  return sum;
}

APART int total(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i] < 0 ? -values[i] : values[i];
  return sum;
}

APART int lanes(Floats a, float b) {
  Ints chosen = __builtin_convertvector(a * b, Ints) & (a > 1.25f);
  chosen += __builtin_shufflevector(chosen, chosen, 3, 2, 1, 0);
  return chosen[0] + chosen[ten & 3];
}

APART void *first_pointer(const void *bytes) {
  void *pointer;
  memcpy(&pointer, bytes, sizeof pointer);
  return pointer;
}

int main(void) {
  for (int i = 0; i < ten; i++)
    printf("%08x ", (union Pun){singles[i]}.bits);
  for (int i = 0; i < ten - 3; i++)
    printf("%a ", doubles[i]);
  for (int i = 0; i < ten - 6; i++)
    printf("%La ", extended[i]);
  printf("%g %zu\n", (double)(quadruple * ten), strlen(first_pointer(&inside)));

  struct Large large = scale((struct Large){'x', {1, 0.1, 3}, (__int128)1 << 40}, ten);
  printf("%c %g %ld %d\n", large.tag, large.weights[1], (long)(large.wide >> 64), calls);
  volatile struct Bits bits = {ten & 7, -ten, BLUE};
  printf("%u %d %d %d\n", bits.low, bits.middle, bits.colour, &absent != 0);

  short steps[48];
  for (int i = 0; i < 48; i++)
    steps[i] = i * i - 40 * ten;
  printf("%ld ", columns(grid, steps, ten + 2));
  printf("%d %d\n", total(grid[3], ten), lanes((Floats){1, 2, 3, 4}, ten * 0.7f));

  long expected = 5;
  atomic_fetch_add_explicit(&counter, 5, memory_order_relaxed);
  atomic_compare_exchange_strong(&counter, &expected, ten);
  atomic_thread_fence(memory_order_acquire);
  int product, has_overflowed = __builtin_mul_overflow(ten, 1 << 28, &product);
  double complex turned = (ten + 2.0 * I) * (0.5 - ten * I);
  printf("%ld %d %d %g\n", counter, has_overflowed, __builtin_popcount(product), cimag(turned));
  return 0;
}
