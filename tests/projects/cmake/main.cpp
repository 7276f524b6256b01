#include "parts.h"
#include <stdio.h>

extern "C" {
struct record {
  int weight, other[4];
};
long same_total(const record *records, int count);
int interpret(const char *program);
extern const int from_assembly;
}

struct Owner {
  Part *part;
  ~Owner() { delete part; }
};

static int first_serial = next_serial<int>();

int main() {
  record records[30];
  for (int i = 0; i < 30; i++)
    records[i] = {i + 1, {0, 0, i % 7, 0}};
  printf("total %ld, value %d, assembly %d\n", same_total(records, 10), interpret("12120"),
         from_assembly);
  try {
    Owner owner{make_bolts(5)};
    for (;;)
      printf("serial %d after %d\n", owner.part->take(2), first_serial);
  } catch (const Shortage &shortage) {
    printf("%d short\n", shortage.missing);
  }
}
