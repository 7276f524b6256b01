#define DEFINE(type, name) static type name[2 * REACH + 4];
ARRAYS(DEFINE)

typedef u64 __attribute__((may_alias, aligned(1))) word;

PLAIN static void fill(word *words, u64 bytes) {
  for (u64 i = 0; i < bytes / 8; i++) words[i] = (i + bytes) * 0x9E3779B97F4A7C15ul >> 3;
}

PLAIN static void show(word *words, u64 bytes) {
  u64 hash = 0;
  for (u64 i = 0; i < bytes / 8; i++) hash = hash * 33 + words[i];
  printf("memory %lx\n", hash);
}

PLAIN int main(void) {
#define FILL(type, name) fill((word *)name, sizeof name);
  ARRAYS(FILL)
  for (u64 i = 0; i < sizeof calls / sizeof *calls; i++)
    printf("call %lu: %lx\n", i, calls[i].f(calls[i].a, calls[i].b, calls[i].c POINTERS));
#define SHOW(type, name) show((word *)name, sizeof name);
  ARRAYS(SHOW)
  return 0;
}
