// keep_*: the pointer may be a local one, so the call must stay. fold_*: it cannot be.
#define ASK(name) \
  __attribute__((noinline)) static int name(int *p) { return to_local(p) != 0; }
#define EXPORTED __attribute__((noinline))

typedef struct { int *p; } Box;
typedef union { int words[2]; int *p; } Either;
void fill(Box *box);
Either either(void);
__attribute__((const)) ulong address(void);
__attribute__((const)) Either pure_either(void);
void tick(void);

// The copy is a load of an integer.
__attribute__((noinline)) static int keep_struct_copy(Box *from, Box *to) {
  *to = *from;
  return to_local(to->p) != 0;
}
kernel void struct_copy(global int *out) {
  Box first, second;
  fill(&first);
  *out = keep_struct_copy(&first, &second) + keep_struct_copy(&second, &first);
}

ASK(keep_union_result)
kernel void union_result(global int *out) { *out = keep_union_result(either().p); }

ASK(keep_pure_union)
kernel void pure_union(global int *out) { *out = keep_pure_union(pure_either().p); }

ASK(keep_integer_result)
kernel void integer_result(global int *out) { *out = keep_integer_result((int *)(address() + 4)); }

// The bits pass through two more functions.
__attribute__((noinline)) static ulong relay(ulong offset) { return address() + offset; }
__attribute__((noinline)) static int keep_relayed(ulong bits) { return to_local((int *)bits) != 0; }
kernel void relayed(global int *out) { *out = keep_relayed(relay(out[1])); }

// They are stored as an integer, and loaded as a pointer.
__attribute__((noinline)) static int keep_stored(global Box *box) { return to_local(box->p) != 0; }
kernel void stored(global int *out, global Box *box) {
  *(global ulong *)box = address();
  *out = keep_stored(box);
}

// They are rebuilt from the branches that unknown code takes.
__attribute__((const)) int bit(int position);
ASK(keep_bit_by_bit)
kernel void bit_by_bit(global int *out) {
  ulong bits = 0;
  for (int i = 0; i < 64; i++)
    if (bit(i)) bits |= 1ul << i;
  *out = keep_bit_by_bit((int *)bits);
}

// They come from an image, whose handle is no pointer in later LLVMs.
#ifdef __SPIR__
void paint(read_write image1d_t image);
ASK(keep_pixel)
kernel void pixel(global int *out, read_write image1d_t image) {
  paint(image);
  *out = keep_pixel((int *)as_ulong(read_imageui(image, 0).xy));
}
#endif

// No built-in has either signature.
__attribute__((overloadable)) void select(int **slot, local int *candidate);
__attribute__((overloadable)) ulong min(ulong slot);
ASK(keep_overload)
kernel void overload(global int *out, local int *shared) {
  int *p;
  select(&p, shared);
  *out = keep_overload(p);
}
ASK(keep_integer_overload)
kernel void integer_overload(global int *out) { *out = keep_integer_overload((int *)min(1ul)); }

// A kernel's argument is the host's, whatever else runs.
__attribute__((noinline)) static int fold_host_integer(ulong bits) { return to_local((int *)bits) != 0; }
#if __clang_major__ < 21 // Later ones export a copy of the kernel, which anyone may hand an integer.
kernel void host_integer(global int *out, ulong bits) {
  tick();
  *out = fold_host_integer(bits + 4 * get_global_id(0));
}
#endif

// Built-ins hide no pointers, and unknown code cannot reach what is never loaded.
ASK(fold_built_ins)
kernel void built_ins(global int *out) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  tick();
  *out = fold_built_ins(out + max(out[1], 3));
}

// Another file may call these.
global Box shared_box;
global int table[4];
EXPORTED int keep_pointer_argument(int *p) { return to_local(p) != 0; }
EXPORTED int keep_integer_argument(ulong bits) { return to_local((int *)bits) != 0; }
EXPORTED int keep_union_argument(Either bits) { return to_local(bits.p) != 0; }
EXPORTED int keep_from_memory(void) { return to_local(shared_box.p) != 0; }
ASK(keep_below_exported)
EXPORTED int above(int *p) { return keep_below_exported(p); }
ASK(fold_below_exported)
EXPORTED int harmless(global int *p, int i) { return fold_below_exported(p + i) + fold_below_exported(table); }
kernel void exported(global int *out) {
  Either bits = {.p = out};
  *out = keep_pointer_argument(out) + keep_integer_argument((ulong)out) + keep_union_argument(bits) +
         keep_from_memory() + above(out);
}
