// Vector code, written and made by the optimiser, and copies of many lengths.
#include <stdio.h>
#include <string.h>

typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(16)));
typedef struct { long words[11]; char tail[3]; } record;

volatile int length = 67;
int numbers[80];
short narrow[80];

__attribute__((noinline)) static floats blend(floats a, ints b, int pick) {
  floats other = -__builtin_convertvector(b, floats);
  return pick ? a * other : __builtin_shufflevector(a, other, 7, 0, 5, 2);
}

int main(void) {
  int count = length, sum = 0;
  for (int i = 0; i < count; i++)
    numbers[i] = i * i - 900;
  for (int i = 0; i < count; i++)
    narrow[i] = numbers[i] > 7 ? numbers[i] >> 1 : -numbers[i];
  for (int i = 0; i < count; i++)
    sum += narrow[i] * 3;

  ints state = {1, -2, 3, count};
  for (int i = 0; i < count; i++) {
    state = (state * 5 + (state > 40)) % (ints){97, 89, 83, 79};
    state[i & 3] += i;
  }
  bytes mixed = (bytes)state + 200;
  floats a = blend((floats){0.5f, 1.5f, -2, 8}, state, 0), b = blend(a, state, count);
  printf("%d %d %d %d %g %g %g\n", sum, state[0], state[3], mixed[4], a[0], a[3], b[2]);

  char text[] = "the quick brown fox jumps over the lazy dog", copy[sizeof text];
  for (int size = 0; size < count / 2; size += 8) {
    memset(copy, '0' + size, sizeof copy - 1);
    memcpy(copy + 1, text + 4, size);
    printf("%.*s\n", (int)sizeof copy - 1, copy);
  }
  static record first, second;
  first.words[count % 11] = sum, first.tail[2] = 9;
  second = first;
  printf("%ld %d\n", second.words[length % 11], second.tail[2]);
}
