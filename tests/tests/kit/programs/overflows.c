// Each case touches the last bytes of an object, and with a second argument goes one step further.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { long words[5]; } record;

int table[10] = {1};
void *volatile hidden;
volatile int sink;

// The runtime has a function of this name too.
__attribute__((noinline)) static int memcheck_fail(int x) { return sink + x; }

__attribute__((noinline)) long last_word(record copy) { return copy.words[4]; }

static void *allocate(size_t size) { return hidden = calloc(size, 1), hidden; }

int main(int count, char **arguments) {
  int over = count - 2, which = atoi(arguments[1]);
  volatile int slots[6] = {0};
  int *block = allocate(7 * sizeof(int));
  switch (which) {
  case 0: block[6 + over] = 1; break;
  case 1: sink = block[-over]; break;
  case 2: slots[5 + over] = 1; break;
  case 3: sink = table[9 + over]; break;
  case 4: memcpy(block, table, 28 + over); break;
  case 5: memcpy(allocate(64), table, 40 + over); break;
  case 6: __atomic_fetch_add(block + 6 + over, 1, __ATOMIC_SEQ_CST); break;
  case 7: sink = last_word(*(record *)allocate(sizeof(record) - over)); break;
  case 8: free(over ? hidden : NULL), sink = *block; break;
  case 9: memset(block + 7, 0, over); break;
  }
  printf("%d\n", memcheck_fail(which));
}
