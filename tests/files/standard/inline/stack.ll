; RUN: passmill run %s --passes inline --llvm 22 | FileCheck %s
; RUN: passmill run %s --passes inline --llvm 16 | FileCheck %s --check-prefix=OLD

target datalayout = "e-i64:64"

declare void @use(ptr)
declare void @next(i32)

define void @by_value(ptr byval({ i8, i64 }) align 16 %copy) {
  call void @use(ptr %copy)
  ret void
}
define void @frames(i32 %n) {
  %fixed = alloca i32
  %grown = alloca i8, i32 %n
  call void @use(ptr %fixed)
  tail call void @next(i32 %n)
  ret void
}

; CHECK-LABEL: define void @looping(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    [[COPY:%.*]] = alloca { i8, i64 }, align 16
; CHECK-NEXT:    %fixed = alloca i32
; CHECK:       loop:
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(ptr [[COPY]])
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr [[COPY]], ptr %p, i64 16, i1 false)
; CHECK-NEXT:    call void @use(ptr [[COPY]])
; CHECK-NEXT:    call void @llvm.lifetime.end.p0(ptr [[COPY]])
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(ptr %fixed)
; CHECK-NEXT:    [[TOP:%.*]] = call ptr @llvm.stacksave.p0()
; CHECK-NEXT:    %grown = alloca i8, i32 %n
; CHECK-NEXT:    call void @use(ptr %fixed)
; CHECK-NEXT:    {{^}} call void @next(i32 %n)
; CHECK-NEXT:    call void @llvm.lifetime.end.p0(ptr %fixed)
; CHECK-NEXT:    call void @llvm.stackrestore.p0(ptr [[TOP]])
; OLD:           call void @llvm.lifetime.start.p0(i64 -1, ptr %fixed)
; OLD-NEXT:      call ptr @llvm.stacksave()
define void @looping(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  call void @by_value(ptr byval({ i8, i64 }) align 16 %p)
  call void @frames(i32 %n)
  br label %loop
}

define void @jumps(i32 %n) {
  %last = icmp eq i32 %n, 0
  br i1 %last, label %stop, label %on
stop:
  ret void
on:
  musttail call void @next(i32 %n)
  ret void
}

; CHECK-LABEL: define void @must(
; CHECK:         musttail call void @next(i32 %n)
; CHECK-NEXT:    ret void
define void @must(i32 %n) {
  musttail call void @jumps(i32 %n)
  ret void
}

; CHECK-LABEL: define void @may(
; CHECK-NEXT:    %late = alloca i32
; CHECK:         {{^}} tail call void @next(i32 %n)
; CHECK-NEXT:    br label
define void @may(i32 %n) {
  tail call void @jumps(i32 %n)
  %late = alloca i32
  call void @use(ptr %late)
  ret void
}

; CHECK-LABEL: define void @converges(
; CHECK-NEXT:    @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.entry()
define void @converges(i32 %n) convergent {
  call void @jumps(i32 %n)
  %token = call token @llvm.experimental.convergence.entry()
  ret void
}
