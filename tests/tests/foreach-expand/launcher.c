/* Launches each expanded kernel, and compares every byte with a plain loop.
   DRIVER_INFO picks the interface, and PADDED puts gaps between the cells. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define KERNEL static
#include "kernels.c"

enum { CELLS = 37, Y = 19, Z = 23, PAGE = 4096, ROOM = 2 * PAGE };
static uint user_data = 1234;

#if DRIVER_INFO
typedef struct { uint x, y, z, lod, face, array[4]; } Dimensions;
typedef struct {
  uchar *in[8]; uint in_step[8], in_count;
  uchar *out[8]; uint out_step[8], out_count;
  Dimensions dim, current;
  void *usr; uint usr_size;
} Launch;
typedef void Expanded(Launch *, uint x1, uint x2, uint out_step);
#else
typedef struct {
  uchar *in, *out; void *usr;
  uint usr_size, x, y, z, lod, face, array[16];
  uchar **ins; uint *in_steps;
} Launch;
typedef void Expanded(Launch *, uint x1, uint x2, uint in_step, uint out_step);
#endif

static Launch launch;

static void describe(int inputs, uchar **in, uint *in_step, uchar *out) {
  memset(&launch, 0, sizeof launch);
  launch.usr = &user_data;
#if DRIVER_INFO
  memcpy(launch.in, in, inputs * sizeof *in);
  memcpy(launch.in_step, in_step, inputs * sizeof *in_step);
  launch.out[0] = out, launch.current.y = Y, launch.current.z = Z;
#else
  if (inputs == 1) launch.in = in[0];
  if (inputs > 1) launch.ins = in, launch.in_steps = in_step;
  launch.out = out, launch.y = Y, launch.z = Z;
#endif
}

static void start(Expanded *row, uint x1, uint x2, int inputs, uchar **in, uint *in_step, uchar *out, uint out_step) {
  describe(inputs, in, in_step, out);
#if DRIVER_INFO
  row(&launch, x1, x2, out_step);
#else
  row(&launch, x1, x2, inputs == 1 ? in_step[0] : 0, out_step);
#endif
}

static void require(int holds, const char *kernel, const char *what) {
  if (holds) return;
  printf("%s: %s\n", kernel, what);
  exit(1);
}

static uchar *map(size_t size) {
  uchar *start = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  require(start != MAP_FAILED, "mmap", "failed");
  return start;
}

/* Random bytes that make no NaN, followed by a page that may not be touched. */
static uchar *room(void) {
  uchar *start = map(ROOM + PAGE);
  for (int i = 0; i < ROOM; i++) start[i] = rand() & 0xBF;
  mprotect(start + ROOM, PAGE, PROT_NONE);
  return start;
}

typedef struct {
  const char *name;
  Expanded *row;
  void (*plain)(uchar *out, uchar **in, uint x);
  uint out_size, in_size[9];
} Kernel;

static uint step_of(uint size) { return PADDED ? 2 * size + (size % 8 ? 0 : 16) : size; }

/* `spare` cells lie between the range and the protected page. */
static void check(const Kernel *k, uint x1, uint x2, uint spare, int in_place) {
  static uchar expected[ROOM], saved[8][ROOM];
  uint cells = x1 < x2 ? x2 - x1 : 0, out_step = step_of(k->out_size), in_step[8];
  uchar *out_room = room(), *in_room[8], *in[8];
  size_t first = ROOM - (cells + spare) * out_step;
  int inputs = 0;
  memcpy(expected, out_room, ROOM);
  for (; k->in_size[inputs]; inputs++) {
    in_room[inputs] = in_place && !inputs ? out_room : room();
    in_step[inputs] = step_of(k->in_size[inputs]);
    in[inputs] = in_room[inputs] + ROOM - (cells + spare) * in_step[inputs];
    memcpy(saved[inputs], in_room[inputs], ROOM);
  }
  for (uint i = 0; i < cells; i++) {
    uchar *cell[8];
    for (int n = 0; n < inputs; n++) cell[n] = in[n] + i * in_step[n];
    k->plain(expected + first + i * out_step, cell, x1 + i);
  }
  start(k->row, x1, x2, inputs, in, in_step, out_room + first, out_step);
  /* The gap after a cell of uncertain size may be written. */
  for (uint i = 0; i < cells; i++) {
    size_t gap = first + i * out_step + k->out_size;
    if (!GAPS_STAY) memcpy(expected + gap, out_room + gap, out_step - k->out_size);
  }
  require(!memcmp(expected, out_room, ROOM), k->name, "the output differs");
  for (int n = in_place; n < inputs; n++) require(!memcmp(saved[n], in_room[n], ROOM), k->name, "an input changed");
}

#define IN(n, type) (*(type *)in[n])
#define OUT(type) (*(type *)out)
#define KERNELS(K) \
  K(old_all, old_all(&IN(0, uint), &OUT(uint), &user_data, &launch, x, Y, Z), 4, 4) \
  K(old_void, old_void(in[0], out), 2, 1) \
  K(old_out, old_out(&OUT(uint), Y), 4, 0) \
  K(coordinates, OUT(uint) = coordinates(x, Y, Z), 4, 0) \
  K(only_z, OUT(uint) = only_z(IN(0, uint), Z), 4, 4) \
  K(with_context, OUT(uint) = with_context(IN(0, uint), &launch), 4, 4) \
  K(narrow, OUT(int) = narrow(IN(0, schar), IN(1, short), IN(2, uchar)), 4, 1, 2, 1) \
  K(narrow_result, OUT(schar) = narrow_result(IN(0, schar)), 1, 1) \
  K(truth, OUT(_Bool) = truth(IN(0, uchar)), 1, 1) \
  K(eight, OUT(uint) = eight(IN(0, uchar), IN(1, short), IN(2, uint), IN(3, float), IN(4, double), \
                             IN(5, schar), IN(6, long long), IN(7, uint)), 4, 1, 2, 4, 4, 8, 1, 8, 4) \
  K(swap, OUT(uchar2) = swap(IN(0, uchar2)), 2, 2) \
  K(scale, OUT(float4) = scale(IN(0, float4), IN(1, uchar4)), 16, 16, 4) \
  K(rotate, OUT(Rgb) = rotate(IN(0, Rgb)), 3, 3) \
  K(boxed, OUT(Boxed) = boxed(IN(0, Boxed), x), 4, 4) \
  K(triple, OUT(Triple) = triple(IN(0, Triple), IN(1, uint)), 12, 12, 4) \
  K(to_pointer, to_pointer(&OUT(uint), IN(0, uint), x), 4, 4) \
  K(reverse, OUT(Large) = reverse(IN(0, Large)), 84, 84) \
  K(wide, OUT(Wide) = wide(IN(0, Wide)), 40, 40) \
  K(held, OUT(uint) = held(IN(0, Held)), 4, 8) \
  K(bare, OUT(const char *) = bare(IN(0, const char *)), 8, 8) \
  K(aligned, Aligned cell; memcpy(&cell, in[0], 64); cell = aligned(cell); memcpy(out, &cell, 64), 64, 64)

#define DECLARE(name, call, ...) \
  Expanded name##_row __asm__(#name ".expand"); \
  static void name##_plain(uchar *out, uchar **in, uint x) { call; }
#define LIST(name, call, out_size, ...) {#name, name##_row, name##_plain, out_size, {__VA_ARGS__}},
KERNELS(DECLARE)
static const Kernel kernels[] = {KERNELS(LIST)};

/* The last cell is 5 GiB from the first. */
static void check_far_cells(void) {
  uint step = 1u << 30;
  uchar *in = map(5ul * step + PAGE), *out = map(5ul * step + PAGE);
  for (size_t i = 0; i < 6; i++) *(uint *)(in + i * step) = 100 + i;
  start(only_z_row, 0, 6, 1, &in, &step, out, step);
  for (size_t i = 0; i < 6; i++) require(*(uint *)(out + i * step) == only_z(100 + i, Z), "only_z", "a far cell differs");
}

#if DRIVER_INFO
typedef void Accumulate(Launch *, uint x1, uint x2, void *total);
Accumulate sum_row __asm__("sum.expand"), triple_sum_row __asm__("triple_sum.expand"), dot_row __asm__("dot.expand");
void sum_combiner(uint *, const uint *) __asm__("sum.combiner");
void triple_sum_combiner(Triple *, const Triple *) __asm__("triple_sum.combiner");

#define REDUCE(name, type, inputs, first_size, ...) do { \
    uint step[] = {step_of(first_size), step_of(1)}; \
    uchar *start[] = {room() + ROOM - CELLS * step[0], room()}; \
    type expected = {0}, total = {0}; \
    for (uint x = 3; x < 3 + CELLS; x++) { \
      uchar *in[] = {start[0] + (x - 3) * step[0], start[1] + (x - 3) * step[1]}; \
      name(&expected, __VA_ARGS__); \
    } \
    describe(inputs, start, step, 0); \
    name##_row(&launch, 3, 3 + CELLS, &total); \
    require(!memcmp(&expected, &total, sizeof total), #name, "the total differs"); \
  } while (0)

static void check_reductions(void) {
  REDUCE(sum, uint, 1, 4, IN(0, uint));
  REDUCE(triple_sum, Triple, 1, 12, IN(0, Triple));
  REDUCE(dot, uint, 2, 2, IN(0, short), IN(1, schar), x, Y);

  uint total = 40, other = 2;
  sum_combiner(&total, &other);
  require(total == 42 && other == 2, "sum.combiner", "the total differs");
  Triple totals = {{1, 2, 3}}, *last = (Triple *)(room() + ROOM) - 1;
  *last = (Triple){{10, 20, 30}};
  triple_sum_combiner(&totals, last);
  require(!memcmp(&totals, &(Triple){{11, 22, 33}}, sizeof totals), "triple_sum.combiner", "the total differs");
}
#endif

int main(void) {
  int count = sizeof kernels / sizeof *kernels;
  for (const Kernel *k = kernels; k < kernels + count; k++) {
    check(k, 0, CELLS, 0, 0);
    check(k, 5, CELLS, 2, 0);
    check(k, 0xFFFFFFF0u, 0xFFFFFFFFu, 1, 0);
    check(k, 0x7FFFFFFEu, 0x80000003u, 1, 0);
    check(k, 7, 7, 0, 0);
    check(k, 0x80000000u, 3, 0, 0);
    if (k->in_size[0] == k->out_size) check(k, 1, CELLS, 1, 1);
  }
  if (PADDED) check_far_cells();
#if DRIVER_INFO
  check_reductions();
#endif
  printf("%d kernels agree\n", count);
}
