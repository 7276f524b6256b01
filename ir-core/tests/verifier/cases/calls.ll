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
  %r = call i8 @llvm.bswap.i8(i8 1) ; error: even number of bytes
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

define void @f(ptr %p, <4 x i8> %v) {
  call void asm "", "=*m"(i32 1) ; error: must be a pointer
  ret void
}

define void @f(ptr %p, <4 x i8> %v) {
  call void asm "", "=*m"(ptr %p) ; error: needs 'elementtype'
  ret void
}

define void @f(ptr %p, <4 x i8> %v) {
  call void asm "", "r"(ptr elementtype(i8) %p) ; error: cannot have 'elementtype'
  ret void
}

declare void @llvm.masked.store.v4i8.p0(<4 x i8>, ptr, <2 x i1>)
define void @f(ptr %p, <4 x i8> %v) {
  call void @llvm.masked.store.v4i8.p0(<4 x i8> %v, ptr %p, <2 x i1> poison) ; error: signature
  ret void
}

declare <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8>, i64)
define void @f(ptr %p, <4 x i8> %v) {
  %a = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %v, i64 2)
  %b = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %v, i64 1) ; error: multiple of 2
  %c = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %v, i64 4) ; error: within the vector
  ret void
}

; shared
declare void @g(i32)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.ctlz.i32(i32, i1)
