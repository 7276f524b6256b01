// Addresses of many shapes, in code and in initialisers.
#include <stdio.h>
#include <string.h>

struct cell { char tag; short row[3]; double weight; struct cell *next; };
struct __attribute__((packed)) tight { char tag; long value; };

static struct cell cells[5];
static struct tight tight[3] = {{1, 10}, {2, 20}, {3, 30}};
static short *volatile middle = &cells[2].row[1];
int flat[12];

__attribute__((noinline)) static int corner(int (*grid)[], int i) { return (*grid)[i]; }

static long weigh(struct cell cell) { return cell.tag + cell.row[2]; }

int main(int argc, char **argv) {
  static void *const steps[] = {&&fill, &&print};
  long sum = 0;
  goto *steps[argc - 1];
fill:
  for (signed char i = 0; i < 12; i++) {
    (*(int(*)[])flat)[i] = i * i;
    (*(short(*)[2])middle)[i % 2] += i;
    cells[i % 5].row[i % 3] += i;
    cells[i % 5].next = &cells[4] - i % 5;
  }
  *middle += 100;
  memcpy(&cells[0], cells[1].next, sizeof cells[0]);
#ifdef __x86_64__
  __asm__("incl %0" : "+m"(flat[argc]));
#endif
  goto *steps[argc];
print:
  for (int i = 0; i < 5; i++)
    sum = sum * 31 + weigh(cells[i]) + cells[i].next->row[1] + tight[i % 3].value + corner((int(*)[])flat, i);
  printf("%ld\n", sum);
}
