; RUN: passmill translate %s --to 14 | FileCheck %s

%pair = type { i32, ptr }

; CHECK: @llvm.used = appending global [2 x i8*] [i8* bitcast (i32* @word to i8*), i8* bitcast (void ()* @start to i8*)]
; CHECK: @llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 1, void ()* @start, i8* bitcast (i32* @word to i8*) }]
; CHECK: @far = global i32 addrspace(1)* addrspacecast (i32* @word to i32 addrspace(1)*)
; CHECK: @half = alias i16, bitcast (i32* @word to i16*)
; CHECK: @other = alias void (%pair*, i64*), void (%pair*, i64*)* @copy
; CHECK: @chosen = ifunc void (), void ()* ()* @choose
@word = global i32 0
@llvm.used = appending global [2 x ptr] [ptr @word, ptr @start], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr @word }]
@far = global ptr addrspace(1) addrspacecast (ptr @word to ptr addrspace(1))
@half = alias i16, ptr @word
@other = alias void (ptr, ptr), ptr @copy
@chosen = ifunc void (), ptr @choose

define void @start() {
  %address = load ptr addrspace(1), ptr @far
  store i32 1, ptr addrspace(1) %address
  ret void
}

define ptr @choose() {
  ret ptr @start
}

; CHECK: define void @copy(%pair* sret(%pair) %to, i64* byval(i64) %from)
; CHECK:   call void (i32, ...) @rest(i32 0, { i8* }* byval({ i8* }) %
define void @copy(ptr sret(%pair) %to, ptr byval(i64) %from) {
  call void (i32, ...) @rest(i32 0, ptr byval({ ptr }) %from)
  ret void
}

declare void @rest(i32, ...)

; CHECK: !{void (%pair*, i64*)* @copy, i8* null}
!named = !{!0}
!0 = !{ptr @copy, ptr null}
