; RUN: passmill run %s --passes outline --remarks -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
; RUN: FileCheck %s < %t

declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

; CHECK-LABEL: define i32 @sum(
; CHECK-NOT:     lifetime
; CHECK:         [[WAY:%.*]] = call i32 @sum.part(
; CHECK:         switch i32 [[WAY]], label
; CHECK:       outside:
define i32 @sum(i32 %n) noreturn nounwind "target-cpu"="x86-64" {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
  br label %region
region:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %i, 1
  %over = icmp ugt i32 %next, 100
  br i1 %over, label %early, label %latch
early:
  call void @llvm.lifetime.end.p0(i64 4, ptr %slot)
  ret i32 -1
latch:
  %done = icmp eq i32 %next, %n
  br i1 %done, label %outside, label %region
outside:
  ret i32 %next
}

; REMARK: the blocks have an 'alloca'
define void @frame() {
  br label %region
region:
  %slot = alloca i32
  ret void
}

; REMARK: depends on their function's frame
declare ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
define amdgpu_kernel void @kernel() {
  br label %region
region:
  call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  ret void
}

; REMARK: matrix state
define void @matrix() "aarch64_new_za" {
  br label %region
region:
  ret void
}

; REMARK: special value would have to be passed
declare x86_amx @llvm.x86.tilezero.internal(i16, i16)
define void @tile() {
  %tile = call x86_amx @llvm.x86.tilezero.internal(i16 8, i16 8)
  br label %region
region:
  bitcast x86_amx %tile to <256 x i32>
  ret void
}

declare i32 @ask(...)
define i32 @invokes(i1 %c) personality ptr @ask {
  br label %region
region:
  %answer = invoke i32 (...) @ask() to label %loop unwind label %pad
loop:
  br i1 %c, label %loop, label %outside
pad:
  landingpad i32 cleanup
  unreachable
outside:
  ret i32 %answer
}

; CHECK: define internal i32 @sum.part({{.*}} i32 %n{{.*}}) [[ATTRIBUTES:#[0-9]+]]
; CHECK:   ret i32 0
; CHECK: define internal void @invokes.part(
; CHECK:   store i32 %answer
; CHECK: attributes [[ATTRIBUTES]] = { nounwind "target-cpu"="x86-64" }
