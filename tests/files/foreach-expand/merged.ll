; RUN: passmill run %s --whole-program --passes foreach-expand --set 'foreach-expand.kernels=[ \
; RUN:   { name = "twin", signature = ["kernel", "in", "out"] }, \
; RUN:   { name = "twim", signature = ["kernel", "in", "out"] }]' 2>&1 | FileCheck %s

; CHECK-DAG: warning: {{.*}}the module does not define the kernel `twim`

; rustc makes one of two equal functions an alias of the other.
; CHECK-DAG: @twin = internal alias
@twin = alias i8 (i8), ptr @first

; CHECK-DAG: define i8 @first(
; CHECK-DAG: define void @twin.expand(
; CHECK-DAG: call i8 @first(i8 signext %input)
define i8 @first(i8 signext %in) {
  ret i8 %in
}
