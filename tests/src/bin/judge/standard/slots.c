/* Stack slots that are accessed in parts, as other types, and across a longjmp. */
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef float Floats __attribute__((vector_size(16)));
typedef struct { float x, y; } Point;
typedef struct { char tag; const char *name; short sizes[3]; char text[21]; long double wide; } Record;
typedef union { uint64_t all; uint16_t quarters[4]; double real; const char *pointer; } Word;
typedef struct { unsigned low : 3, middle : 17; int high : 9; } Bits;

static jmp_buf again;
int shared[4] = {1, 2, 3, 4};

__attribute__((noinline)) Point turn(Point p) { return (Point){-p.y, p.x}; }
__attribute__((noinline)) void jump(int *count) { if (++*count < 3) longjmp(again, 1); }

__attribute__((noinline)) void copy(Record *to, const Record *from, int fill) {
  Record own, blank;
  memset(&blank, fill, sizeof blank);
  own = *from;
  own.sizes[1] += blank.sizes[2];
  memcpy(own.text + 2, blank.text, 11);
  *to = own;
}

__attribute__((noinline)) uint64_t pun(uint64_t seed) {
  Word a = {seed}, b;
  a.quarters[2] ^= a.quarters[0];
  b = a;
  b.real = seed % 2 ? b.real : 1.25;
  a.pointer = "text";
  return b.all + b.quarters[3] + a.pointer[seed % 4];
}

__attribute__((noinline)) float lanes(Floats v, int n) {
  union { Floats whole; float each[4]; Point halves[2]; } u = {v};
  for (int i = 0; i < n; i++) {
    u.each[1] += u.each[3];
    u.whole *= v;
    u.halves[1] = turn(u.halves[0]);
  }
  return u.each[0] + u.each[2];
}

__attribute__((noinline)) int overlap(int *p, int *q, short *s, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    sum += *p + shared[2];
    q[i] = sum;
    *s = (short)i;
    sum += *p + (n > 9 ? 100 / (n - 4) : 0);
  }
  return sum;
}

int main(void) {
  Record first = {'a', "first", {1, 2, 3}, "abcdefghijklmnopqrst", 2.5L}, second;
  copy(&second, &first, 'z');
  printf("%c %s %d %s %Lg\n", second.tag, second.name, second.sizes[1], second.text, second.wide);
  printf("%llx %llx\n", (unsigned long long)pun(0x123456789abcdef), (unsigned long long)pun(6));
  printf("%g\n", lanes((Floats){1, 2, 3, 4}, 3));

  Bits bits = {5, 70000, -3}, other = bits;
  other.middle += other.high;
  short last;
  printf("%d %d %d\n", other.low, other.middle, overlap(shared + 1, shared, &last, 4));

  static int count;
  volatile int rounds = 0;
  int *heap = calloc(2, sizeof *heap);
  setjmp(again);
  rounds += ++heap[1];
  jump(&count);
  printf("%d %d %d %zu\n", count, rounds, heap[1], strlen("four"));
  free(heap);
}
