// Pointers that an optimiser leaves as offsets in bytes, and that are used as several types.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEEP __attribute__((noinline))

struct __attribute__((packed)) odd { char tag; int value; struct odd *next; short rest[3]; };
union word { double real; long whole; char *text; unsigned char bytes[8]; };
struct list { int count; struct item { union word word; long (*read)(union word *); } items[]; };

static KEEP long whole(union word *word) { return word->whole; }
static KEEP long real(union word *word) { return (long)word->real; }
static KEEP long text(union word *word) { return (long)strlen(word->text + 1); }

static KEEP long total(struct list *list) {
  long sum = 0;
  for (struct item *item = list->items + list->count; item-- > list->items;)
    sum = sum * 3 + item->read(&item->word);
  return sum;
}

static KEEP long walk(struct odd *odd) {
  long sum = 0;
  for (; odd; odd = odd->next)
    sum += odd->tag + odd->value * odd->rest[odd->tag % 3] + odd->rest[2];
  return sum;
}

static KEEP struct odd *owner(short *rest) {
  return (struct odd *)((char *)rest - __builtin_offsetof(struct odd, rest));
}

static struct odd chain[2] = {{1, 20, chain + 1, {3, 4, 5}}, {2, 30, 0, {6, 7, 8}}};
short *middle = chain[1].rest;

int main(void) {
  struct list *list = malloc(sizeof *list + 3 * sizeof *list->items);
  list->count = 3;
  list->items[0] = (struct item){{.whole = 7}, whole};
  list->items[1] = (struct item){{.real = 2.5}, real};
  list->items[2] = (struct item){{.text = "pointers"}, text};
  printf("%ld %d\n", total(list), list->items[1].word.bytes[7]);
  printf("%ld %ld\n", walk(chain), walk(owner(middle)));
  free(list);
}
