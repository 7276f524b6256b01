/* Kernels of every shape. The launcher includes this file too, for its plain loops. */
#ifndef KERNEL
#define KERNEL
#endif

typedef unsigned char uchar;
typedef signed char schar;
typedef unsigned uint;
typedef uchar uchar2 __attribute__((vector_size(2)));
typedef uchar uchar4 __attribute__((vector_size(4)));
typedef float float4 __attribute__((vector_size(16)));
typedef struct { uchar c[3]; } Rgb;
typedef struct { uint v; } Boxed;
typedef struct { uint v[3]; } Triple;
typedef struct { uint v[21]; } Large;
typedef struct { unsigned long long v[5]; } Wide;

/* Old style. */
KERNEL void old_all(const uint *in, uint *out, const uint *usr, const void *context, uint x, uint y, uint z) {
  *out = *in + *usr * x + y * 7 + z * 11 + (context != 0);
}
KERNEL void old_void(const void *in, void *out) { *(short *)out = (short)(*(const schar *)in * 3); }
KERNEL void old_out(uint *out, uint y) { *out = y; }

/* By value. */
KERNEL uint coordinates(uint x, uint y, uint z) { return x * 3 + y * 5 + z * 7; }
KERNEL uint only_z(uint in, uint z) { return in ^ z; }
KERNEL uint with_context(uint in, const void *context) { return in + (uint)(__UINTPTR_TYPE__)context; }
KERNEL int narrow(schar a, short b, uchar c) { return a * 65536 + b * 3 + c; }
KERNEL schar narrow_result(schar in) { return (schar)(in / 2 - 9); }
KERNEL _Bool truth(uchar in) { return in & 1; }
KERNEL uint eight(uchar a, short b, uint c, float d, double e, schar f, long long g, uint h) {
  return a + (uint)b * 3 + c * 5 + (d > 1e-20f) + 2 * (e > 1e-200) + (uint)f * 7 + (uint)(g >> 20) + h;
}
KERNEL uchar2 swap(uchar2 in) { return (uchar2){in[1], in[0]}; }
KERNEL float4 scale(float4 in, uchar4 by) { return in * (float)by[2]; }
KERNEL Rgb rotate(Rgb in) { return (Rgb){{in.c[1], in.c[2], in.c[0]}}; }
KERNEL Boxed boxed(Boxed in, uint x) { return (Boxed){in.v + x}; }
KERNEL Triple triple(Triple a, uint b) { return (Triple){{a.v[2], a.v[0] + b, a.v[1]}}; }
KERNEL void to_pointer(uint *out, uint in, uint x) { *out = in - x; }

/* These write to their input, and to their output before they have read all of it. */
KERNEL Large reverse(Large in) {
  Large out;
  for (int i = 0; i < 21; i++) out.v[i] = ++in.v[20 - i];
  return out;
}
KERNEL Wide wide(Wide in) {
  Wide out;
  for (int i = 0; i < 5; i++) out.v[i] = in.v[4 - i];
  return out;
}

/* Cells that hold a pointer, which may be to anywhere. */
typedef struct { const int *p; } Held;
KERNEL uint held(Held in) { return (uint)((__UINTPTR_TYPE__)in.p >> 12); }
KERNEL const char *bare(const char *in) { return (const char *)~(__UINTPTR_TYPE__)in; }

/* Its calling convention claims more alignment than a buffer has. */
typedef struct { uint v[16]; } __attribute__((aligned(64))) Aligned;
KERNEL Aligned aligned(Aligned in) {
  Aligned out;
  for (int i = 0; i < 16; i++) out.v[i] = in.v[15 - i];
  return out;
}

/* Reductions. */
KERNEL void sum(uint *total, uint in) { *total += in; }
KERNEL void triple_sum(Triple *total, Triple in) {
  for (int i = 0; i < 3; i++) total->v[i] += in.v[i];
}
KERNEL void dot(uint *total, short a, schar b, uint x, uint y) { *total += (uint)(a * b) + x * y; }
KERNEL void dot_combine(uint *total, const uint *other) { *total += *other; }
