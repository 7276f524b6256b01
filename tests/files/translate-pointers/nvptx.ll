; RUN: passmill translate %s --to 7 | FileCheck %s --check-prefixes=CHECK,NVVM
; RUN: passmill translate %s --to 19 | FileCheck %s --implicit-check-not=nvvmir
; RUN: passmill translate %s --to 22 | FileCheck %s --check-prefix=SAME

target triple = "nvptx64-nvidia-cuda"

; SAME:  define ptx_kernel void @kernel(
; SAME:    call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
; CHECK: define void @kernel(
; CHECK:   call void @llvm.nvvm.barrier0()
; CHECK:   call void @llvm.nvvm.bar.sync(i32 %id)
; CHECK:   [[ANY:%[0-9a-z]+]] = call i32 @llvm.nvvm.barrier0.or(i32 %
; CHECK:   icmp ne i32 [[ANY]], 0
; CHECK-NOT: barrier.cta
define ptx_kernel void @kernel(i32 %id, ptr byval(i32) "nvvm.grid_constant" %p, i1 %own) "nvvm.maxntid"="64,2" {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 %id)
  %any = call i1 @llvm.nvvm.barrier.cta.red.or.aligned.all(i32 0, i1 %own)
  ret void
}

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare i1 @llvm.nvvm.barrier.cta.red.or.aligned.all(i32, i1)

; NVVM:      !nvvmir.version
; CHECK-DAG: @kernel, !"kernel", i32 1}
; CHECK-DAG: @kernel, !"maxntidx", i32 64}
; CHECK-DAG: @kernel, !"maxntidy", i32 2}
; CHECK-DAG: @kernel, !"grid_constant", !
; NVVM-DAG:  !{i32 2, i32 0}
