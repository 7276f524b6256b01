; One pointer is used as several types, or meets one of another type.
; RUN: passmill translate %s --to 14 | FileCheck %s

; CHECK: define i1 @meet(i32* %a, double* %b, i1 %which)
; CHECK-NEXT: [[B:%[0-9]+]] = bitcast double* %b to i32*
; CHECK: select i1 %which, i32* %a, i32* [[B]]
; CHECK: icmp eq i32* %either, [[B]]
define i1 @meet(ptr %a, ptr %b, i1 %which) {
  store i32 0, ptr %a
  store double 0.0, ptr %b
  %either = select i1 %which, ptr %a, ptr %b
  %same = icmp eq ptr %either, %b
  ret i1 %same
}

; What takes pointers to anything takes `i8*`, as does a function that is only declared.
; CHECK: define void @release(i8* %p)
; CHECK: declare void @free(i8*)
define void @release(ptr %p) {
  call void @free(ptr %p)
  ret void
}

declare void @free(ptr)

; CHECK-LABEL: @several(
; CHECK: call void bitcast (void (i8*)* @free to void (i16*, i32)*)(i16* %a, i32 1)
define void @several() {
  %a = alloca i16
  %b = alloca float
  %c = alloca i64
  %d = alloca double
  call void @release(ptr %a)
  call void @release(ptr %b)
  call void @release(ptr %c)
  call void @release(ptr %d)
  call void @free(ptr %a, i32 1)
  ret void
}

; CHECK-LABEL: @lanes(
; CHECK: getelementptr i32, <2 x i32*> %{{[a-z0-9]+}}, <2 x i64>
; CHECK: getelementptr i16, i16* %p, <2 x i64>
; CHECK: @llvm.masked.gather.v2i32.v2p0i32(<2 x i32*>
define <2 x i32> @lanes(<2 x ptr> %v, ptr %p, <2 x i64> %i) {
  %words = getelementptr i32, <2 x ptr> %v, <2 x i64> %i
  %halves = getelementptr i16, ptr %p, <2 x i64> %i
  %mixed = shufflevector <2 x ptr> %words, <2 x ptr> %halves, <2 x i32> <i32 0, i32 3>
  %more = insertelement <2 x ptr> %mixed, ptr @several, i32 0
  %values = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %more, i32 4, <2 x i1> <i1 true, i1 true>, <2 x i32> undef)
  ret <2 x i32> %values
}

; CHECK-LABEL: @pairs(
; CHECK: cmpxchg i8** %{{[a-z0-9]+}}, i8* null, i8* %
; CHECK: insertvalue { i8*, i1 } %old, i8* %
define { ptr, i1 } @pairs(ptr %place) {
  %new = alloca i32
  %old = cmpxchg ptr %place, ptr null, ptr %new monotonic monotonic
  %pair = insertvalue { ptr, i1 } %old, ptr %new, 0
  ret { ptr, i1 } %pair
}

declare <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x i32>)
