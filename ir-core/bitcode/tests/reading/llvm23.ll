module asm "nop"
module asm(target_features: "+sse2", target_cpu: "x86-64") "ret"

@text = global [2 x b8] c"hi"
@words = global [2 x b32] [b32 1, b32 -2]
@wide = global b128 -18446744073709551617
@lanes = global <4 x b16> splat (b16 7)
@halves = global <2 x half> splat (half 1.0)

declare range(i128 -5, 18446744073709551616) i128 @ranged(ptr dead_on_return(8) initializes((0, 4), (8, 12)))

define float @f(ptr dead_on_return %p, i32 %x, <2 x i32> %v) denormal_fpenv(dynamic, float: ieee) memory(read, target_mem: none) prefalign(16) {
  store b8 -1, ptr %p, align 1
  %old = atomicrmw elementwise add ptr %p, <2 x i32> %v monotonic, align 8
  %y = uitofp nnan nneg i32 %x to float
  ret float %y
}
