struct record {
  int weight, other[4];
};

__asm__(".pushsection .rodata\n.globl from_assembly\nfrom_assembly: .long 77\n.popsection");

static int started;
__attribute__((constructor)) static void start(void) { started = 1; }

/* No addressing mode has this stride, so strength reduction pays on every target. */
long total_weight(const struct record *records, int count) {
  long total = 0;
#pragma clang loop vectorize(disable) unroll(disable)
  for (int i = 0; i < count; i++)
    total += records[i].weight * (long)records[3 * i].other[2];
  return total;
}
extern long same_total(const struct record *, int) __attribute__((alias("total_weight")));

int interpret(const char *program) {
  static const void *const actions[] = {&&stop, &&add, &&twice};
  int value = started;
  goto *actions[*program++ - '0'];
add:
  value += 3;
  goto *actions[*program++ - '0'];
twice:
  value *= 2;
  goto *actions[*program++ - '0'];
stop:
  return value;
}
