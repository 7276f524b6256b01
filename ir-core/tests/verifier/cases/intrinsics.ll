define void @f(<4 x i32> %v) {
  %r = call i64 @llvm.vector.reduce.add.v4i32(<4 x i32> %v) ; error: signature
  ret void
}

; LLVM upgrades these.
define void @f(<4 x i32> %v, ptr %p) {
  %slot = alloca i8
  %r = call i32 @llvm.experimental.vector.reduce.add.i32.v4i32(<4 x i32> %v)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %slot, i64 1, i32 1, i1 false)
  call void @llvm.lifetime.end.p0(i64 1, ptr %slot)
  %mode = call i32 @llvm.flt.rounds()
  %stack = call ptr @llvm.stacksave()
  ret void
}
declare i32 @llvm.experimental.vector.reduce.add.i32.v4i32(<4 x i32>)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i32, i1)
declare void @llvm.lifetime.end.p0(i64, ptr)
declare i32 @llvm.flt.rounds()
declare ptr @llvm.stacksave()

; llvm 15
; To this LLVM it is a plain function.
declare i8 @llvm.ldexp.i8(ptr)
define void @f() {
  %r = call i8 @llvm.ldexp.i8(ptr null)
  ret void
}

define void @f() personality ptr null {
  invoke void @llvm.donothing() to label %a unwind label %b
a:
  invoke void @llvm.sideeffect() to label %a unwind label %b ; error: cannot be invoked
b:
  %e = landingpad i8 cleanup
  ret void
}

define void @f() {
  %r = call i32 @llvm.abs.i32(i32 1, i1 undef) ; error: must be a constant
  ret void
}

define void @f() {
  %r = call i8 @llvm.umul.fix.i8(i8 1, i8 1, i32 8)
  %s = call i8 @llvm.smul.fix.i8(i8 1, i8 1, i32 8) ; error: at most 7
  ret void
}

define void @f() {
  %r = call i1 @llvm.scmp.i1.i8(i8 1, i8 2) ; error: two bits
  ret void
}

define void @f(<2 x float> %v) {
  %r = call <4 x i32> @llvm.lrint.v4i32.v2f32(<2 x float> %v) ; error: as many lanes
  ret void
}

define void @f(float %x) {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 1023)
  %s = call i1 @llvm.is.fpclass.f32(float %x, i32 1024) ; error: no class
  ret void
}

define void @f(float %x) {
  %r = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")
  %s = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.dynamic") ; error: not dynamic
  ret void
}

define void @f(float %x) strictfp {
  %r = call float @llvm.experimental.constrained.sqrt.f32(float %x, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %s = call float @llvm.experimental.constrained.sqrt.f32(float %x, metadata !"round.up", metadata !"fpexcept.strict") ; error: rounding mode
  %t = call float @llvm.experimental.constrained.ceil.f32(float %x, metadata !"strict") ; error: exceptions
  ret void
}

; llvm 19
define void @f(ptr %p, <2 x i1> %m) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, i32 3, <2 x i1> %m, <2 x i8> undef) ; error: power of two
  ret void
}
!llvm.ident = !{!0}
!0 = !{!"clang version 19.1.0"}

define void @f(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i32(ptr align 4 %p, i8 0, i32 6, i32 3) ; error: power of two
  ret void
}

define void @f(ptr %p) {
  call void @llvm.prefetch.p0(ptr %p, i32 1, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 4, i32 1) ; error: locality
  ret void
}

define void @f(ptr %p) {
  call void @llvm.lifetime.start.p0(ptr poison)
  call void @llvm.lifetime.start.p0(ptr %p) ; error: only an 'alloca'
  ret void
}

@g = global i8 0
define void @f() {
  %r = call ptr @llvm.threadlocal.address.p0(ptr @g) ; error: thread-local
  ret void
}
!llvm.ident = !{!0}
!0 = !{!"clang version 22.1.0"}

define void @f(<4 x i8> %v) {
  %r = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %v, i64 1) ; error: multiple of 2
  %s = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %v, i64 4) ; error: within
  %t = call <2 x i1> @llvm.vector.extract.v2i1.v4i8(<4 x i8> %v, i64 0) ; error: element type
  ret void
}

; llvm 19
define void @f(<2 x i8> %v) {
  %r = call <2 x i8> @llvm.vector.splice.v2i8(<2 x i8> %v, <2 x i8> %v, i32 -2)
  %s = call <2 x i8> @llvm.vector.splice.v2i8(<2 x i8> %v, <2 x i8> %v, i32 2) ; error: from -2 to 1
  ret void
}

define void @f() {
  %r = call <2 x i1> @llvm.stepvector.v2i1() ; error: at least 8 bits
  ret void
}

define void @f() {
  %r = call <2 x i8> @llvm.get.active.lane.mask.v2i8.i32(i32 0, i32 1) ; error: 'i1'
  ret void
}

define void @f(<6 x float> %m) {
  %r = call <6 x float> @llvm.matrix.transpose.v6f32(<6 x float> %m, i32 2, i32 3)
  %s = call <6 x float> @llvm.matrix.transpose.v6f32(<6 x float> %m, i32 2, i32 2) ; error: 6 elements
  %t = call <4 x float> @llvm.matrix.multiply.v4f32.v6f32.v6f32(<6 x float> %m, <6 x float> %m, i32 2, i32 3, i32 2)
  %u = call <4 x float> @llvm.matrix.multiply.v4f32.v6f32.v6f32(<6 x float> %m, <6 x float> %m, i32 3, i32 2, i32 3) ; error: 4 elements
  ret void
}

define void @f(ptr %p) {
  call void @llvm.experimental.noalias.scope.decl(metadata !{!0})
  call void @llvm.experimental.noalias.scope.decl(metadata !{!0, !0}) ; error: one scope
  store i8 0, ptr %p, !noalias !{!0}
  store i8 0, ptr %p, !noalias !{!1} ; error: an alias scope must
  store i8 0, ptr %p, !alias.scope !{!{!"scope", !{}}} ; error: a domain of
  ret void
}
!0 = distinct !{!0, !1, !"name"}
!1 = distinct !{!1}

define void @f(ptr %p) {
  %r = call ptr @llvm.gcread(ptr %p, ptr %p) ; error: garbage collector
  ret void
}

define void @f() {
  call void (i1, ...) @llvm.experimental.guard(i1 true) [ "deopt"() ]
  call void (i1, ...) @llvm.experimental.guard(i1 true) ; error: "deopt"
  ret void
}

define void @f() {
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ] ; error: followed by a 'ret'
  unreachable
}

define void @f() {
  br label %a
a:
  call void (...) @llvm.localescape() ; error: entry block
  ret void
}

define void @f() {
  %t = call token @llvm.call.preallocated.setup(i32 1)
  %r = call ptr @llvm.call.preallocated.arg(token %t, i32 0) ; error: 'preallocated'
  ret void
}

declare i64 @llvm.sqrt.i64(i64)

; llvm 23
declare i64 @llvm.sqrt.i64(i64) ; error: signature
!llvm.ident = !{!0}
!0 = !{!"clang version 23.1.0"}
