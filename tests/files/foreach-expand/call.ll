; RUN: passmill run %s --passes foreach-expand | FileCheck %s

target datalayout = "e-p:32:32-i64:64"
target triple = "armv7-linux-gnueabihf"

$root = comdat any

; Signatures with no names are those of `root`.
; CHECK: define internal fastcc signext i8 @root({{.*}}) #0 {
define linkonce_odr hidden fastcc signext i8 @root(i16 zeroext %a, ptr byval([9 x i32]) align 4 %b) #0 comdat {
  ret i8 0
}

; A launcher in the same module has declared the function that is added.
declare void @root.expand(ptr, i32, i32, i32, i32)

; CHECK: define void @launch(
; CHECK-NEXT: call void @root.expand(
define void @launch(ptr %p) {
  call void @root.expand(ptr %p, i32 0, i32 9, i32 0, i32 1)
  ret void
}

; CHECK: define void @root.expand({{.*}}) [[TARGET:#[0-9]+]]
; CHECK-NOT: alloca
; CHECK: mul i32 %index, 36
; CHECK: call fastcc signext i8 @root(i16 zeroext %input, ptr byval([9 x i32]) align 4 %
; CHECK: attributes [[TARGET]] = { nounwind "target-cpu"="cortex-a9" "target-features"="+neon" }
attributes #0 = { noinline nounwind optnone "target-cpu"="cortex-a9" "target-features"="+neon" }

!\23rs_export_foreach = !{!0}
!0 = !{!"35"}
