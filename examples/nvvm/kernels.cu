// Kernels that need no header of CUDA, so that clang alone compiles them.

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

static __device__ unsigned lane() { return __nvvm_read_ptx_sreg_tid_x(); }

static __device__ unsigned position() {
  return __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + lane();
}

extern "C" __global__ void saxpy(unsigned count, float a, const float *x, float *y) {
  if (position() < count)
    y[position()] += a * x[position()];
}

extern "C" __global__ __attribute__((launch_bounds(256, 2))) void sum(const int *values,
                                                                      int *total) {
  __shared__ int partial[256];
  partial[lane()] = values[position()];
  for (unsigned half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (lane() < half)
      partial[lane()] += partial[lane() + half];
  }
  if (lane() == 0)
    __nvvm_atom_add_gen_i(total, partial[0]);
}
