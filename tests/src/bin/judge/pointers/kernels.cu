// What CUDA code does with pointers, intrinsics and attributes. It needs no header.

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

extern "C" __device__ float __nv_sinf(float);
extern "C" __device__ void __nv_sincosf(float, float *, float *);
extern "C" __device__ int printf(const char *, ...);

typedef float float4 __attribute__((ext_vector_type(4)));
struct Body { float position[3], mass; double energy; Body *nearest; };
struct Grid { int width, height; float *cells; };

__constant__ float weights[9];
__device__ unsigned histogram[64];

static __device__ int position() {
  return __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x();
}

extern "C" __global__ void follow(Body *bodies, int count) {
  Body *own = bodies + position();
  for (Body *other = own->nearest; other && count--; other = other->nearest)
    own->energy += other->mass / __builtin_sqrtf(other->position[1] - own->position[1]);
}

extern "C" __global__ void blur(Grid in, Grid out) {
  int x = position() % in.width, y = position() / in.width;
  float total = 0;
  for (int i = 0; i < 9; i++) {
    int column = __builtin_elementwise_max(x + i % 3 - 1, 0);
    int row = __builtin_elementwise_min(y + i / 3, in.height - 1);
    total += weights[i] * in.cells[row * in.width + column];
  }
  out.cells[position()] = total;
}

extern "C" __global__ void count(const unsigned char *__restrict__ bytes, float *total, int *flag) {
  __shared__ unsigned own[64];
  own[position() % 64] = 0;
  __syncthreads();
  __nvvm_atom_add_gen_i((int *)&own[__nvvm_ldg_uc(bytes + position()) / 4], 1);
  if (__nvvm_bar0_or(bytes[0]) + __nvvm_bar0_popc(bytes[1]) + __nvvm_bar0_and(bytes[2]))
    __nvvm_atom_cas_gen_i(flag, 0, 1);
  __nvvm_bar_sync(1);
  __nvvm_atom_add_gen_i((int *)&histogram[position() % 64], own[position() % 64]);
  __nvvm_atom_add_gen_f(total, 1);
}

extern "C" __global__ void rotate(float4 *points, float angle) {
  float sine, cosine;
  __nv_sincosf(angle, &sine, &cosine);
  points[position()] = points[position()].yxwz * sine + cosine * __nv_sinf(angle / 2);
}

extern "C" __global__ void warp(int *values) {
  int value = __builtin_abs(values[position()]), lane;
  for (int distance = 16; distance; distance /= 2)
    value += __nvvm_shfl_sync_down_i32(~0u, value, distance, 31);
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
  if (lane == 0)
    printf("%d of %p\n", value, values);
}

static __device__ __attribute__((noinline)) Body heavier(const Body &a, Body b) {
  return a.mass > b.mass ? a : b;
}

extern "C" __global__ void choose(Body *bodies, int *order) {
  Body own[4];
  __builtin_memcpy(own, bodies, sizeof own);
  bodies[position()] = heavier(own[order[0]], own[order[1]]);
}
