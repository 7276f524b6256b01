; RUN: passmill run %s --passes by-reference | FileCheck %s

; Nothing is known of the new parameter, and a list that is too short would be misread.
; CHECK: define internal spir_kernel void @kernel(ptr %{{.*}}) {
define internal spir_kernel void @kernel(i32 %n) !kernel_arg_type !{!"int"} {
  ret void
}
