define void @f() {
  call void (i32) @g() ; error: argument
  ret void
}

define void @f() {
  call void @g(i32 signext zeroext 1) ; error: exclude each other
  ret void
}

define void @f() {
  call void @g(i32 nonnull 1) ; error: 'nonnull' does not apply to parameter 0
  ret void
}

define void @f(ptr %p) {
  call void %p(metadata !{}) ; error: only an intrinsic
  ret void
}

define void @f(ptr %p) {
  store ptr @llvm.smax.i32, ptr %p ; error: only be called directly
  ret void
}

define void @f() {
  %r = call i32 @llvm.smax.i32(i32 1) ; error: another type
  ret void
}

define void @f(i1 %c) {
  %r = call i32 @llvm.ctlz.i32(i32 1, i1 %c) ; error: must be a constant
  ret void
}

declare i8 @llvm.bswap.i8(i8)
define void @f() {
  %r = call i8 @llvm.bswap.i8(i8 1) ; error: signature
  ret void
}

define void @f() {
  %r = call i32 asm "", "r"(i32 1) ; error: 0 outputs
  ret void
}

define void @f() {
  call void asm "", "r,r,~{memory}"(i32 1) ; error: 2 inputs
  ret void
}

define void @f() {
  callbr void asm "", ""() to label %a [label %a] ; error: 0 labels
a:
  ret void
}

define void @f(i32 %a) {
  musttail call void @g(i32 %a)
  ret void
}

define void @f(i32 %a) {
  musttail call void @g(i32 %a) ; error: followed by a 'ret'
  fence seq_cst
  ret void
}

define void @f(i64 %a) {
  musttail call void @g(i32 1) ; error: signature
  ret void
}

define void @f(i32 %a) {
  musttail call fastcc void @g(i32 %a) ; error: calling convention
  ret void
}

define void @f(i32 %a) {
  musttail call void @g(i32 inreg %a) ; error: pass its arguments
  ret void
}

define void @f() {
  call void @g(i32 1) [ "deopt"(ptr @llvm.smax.i32) ] ; error: only be called directly
  ret void
}

; shared
declare void @g(i32)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.ctlz.i32(i32, i1)
