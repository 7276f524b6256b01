/* Every kind of control flow that C has. */

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

static volatile int ten = 10;
static int table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
static jmp_buf escape;

APART static int collatz(unsigned n) {
  int steps = 0;
  for (; n != 1; steps++)
    n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}

APART static unsigned swaps(int rounds) {
  unsigned a = 1, b = 2, last = 0;
  while (rounds-- > 0) {
    unsigned t = a;
    last = b, a = b, b = t;
    if (rounds % 3 == 0)
      a += table[rounds & 7];
  }
  return a * 10000 + b * 100 + last;
}

APART static int duff(int count) {
  int sum = 0, n = (count + 3) / 4;
  switch (count % 4) {
  case 0: do { sum += table[n & 7];
  case 3:      sum ^= n;
  case 2:      sum += table[5];
  case 1:      sum *= 3;
          } while (--n > 0);
  }
  return sum;
}

APART static int interpret(const char *code) {
  static void *const handlers[] = {&&add, &&twice, &&stop};
  int value = 1;
  goto *handlers[*code++ - '0'];
add:
  value += 5;
  goto *handlers[*code++ - '0'];
twice:
  value *= 2;
  goto *handlers[*code++ - '0'];
stop:
  return value;
}

APART static int assembly(int n) {
  int result = n;
#if defined __x86_64__ && __clang_major__ >= 9
  __asm__ goto("testl %0, %0; jz %l1" : : "r"(n) : "cc" : zero);
#else
  if (!n)
    goto zero;
#endif
  result = collatz(n);
zero:
  return result + 1;
}

APART static int count_down(int n, int sum) {
  if (n == 0)
    return sum;
#if __has_attribute(musttail)
  __attribute__((musttail)) return count_down(n - 1, sum ^ n);
#else
  return n > 1000 ? count_down(1000, sum) : count_down(n - 1, sum ^ n);
#endif
}

APART static int buffers(int n) {
  int sum = 0;
  for (int i = 1; i < n; i++) {
    char varying[i + 16];
    snprintf(varying, sizeof varying, "%d", i * 997);
    if (i % 2) {
      char odd[32];
      snprintf(odd, sizeof odd, "<%s>", varying);
      sum += i > 4 ? strlen(odd) : odd[1];
    } else {
      char even[48];
      snprintf(even, sizeof even, "%s%s", varying, varying);
      sum += i > 4 ? strlen(even) : even[2];
    }
  }
  return sum;
}

APART static double mean(int count, ...) {
  va_list numbers;
  double sum = 0;
  va_start(numbers, count);
  for (int i = 0; i < count; i++)
    sum += va_arg(numbers, double);
  va_end(numbers);
  return sum / count;
}

APART static void descend(int depth) {
  if (depth == 0)
    longjmp(escape, 7);
  descend(depth - 1);
  puts("not reached");
}

int main(void) {
  for (int i = 0; i < ten; i++)
    printf("%d %u %d %d\n", collatz(27 + i), swaps(i), duff(i + 1), assembly(i));
  printf("%d %d\n", interpret("0110102"), count_down(ten * 300000, 0));
  printf("%d %.2f\n", buffers(ten), mean(3, 1.0, 2.5, 4.0));
  printf("%d\n", *(ten > 3 ? &table[2] : &table[7]));
  switch (setjmp(escape)) {
  case 0:
    descend(ten);
    break;
  case 7:
    puts("escaped");
  }
  return 0;
}
