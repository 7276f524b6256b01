; RUN: passmill run %s --passes inline --remarks -o %t 2>&1 | FileCheck %s --implicit-check-not='inlined @'

declare i32 @setjmp(ptr) returns_twice
declare void @barrier() noduplicate
declare void @wide(<8 x float>)
declare void @llvm.va_start.p0(ptr)
declare token @llvm.experimental.convergence.anchor()
declare i32 @personality(...)
declare i32 @another(...)

define weak void @replaceable() { ret void }
define void @strict() strictfp { ret void }
define void @sanitized() sanitize_address { ret void }
define void @flushing() "denormal-fp-math"="preserve-sign" { ret void }
define void @for_avx512() "target-features"="+sse2,+avx512f" { ret void }
define void @for_gfx() "target-cpu"="gfx906" { ret void }
define fastcc void @fast() { ret void }
define void @bare() naked { unreachable }
define void @coroutine() presplitcoroutine { ret void }
define void @foreign() personality ptr @another { ret void }
define void @plain() { ret void }
define void @narrow() "target-features"="+sse2" {
  call void @wide(<8 x float> zeroinitializer)
  ret void
}
define void @featureless() {
  call void @wide(<8 x float> zeroinitializer)
  ret void
}
define void @new_matrix() "aarch64_new_za" { ret void }
define void @grows(i32 %n) {
  alloca i8, i32 %n
  ret void
}
define void @saves() {
  call i32 @setjmp(ptr null)
  ret void
}
define void @synchronises() {
  call void @barrier()
  ret void
}
define void @variadic(...) {
  call void @llvm.va_start.p0(ptr null)
  ret void
}
define void @jumps(ptr %to) {
  indirectbr ptr %to, [label %end]
end:
  ret void
}
define void @anchored() {
  call token @llvm.experimental.convergence.anchor()
  ret void
}
define void @funclets() personality ptr @personality {
  invoke void @bare() to label %end unwind label %pad
pad:
  %token = cleanuppad within none []
  cleanupret from %token unwind to caller
end:
  ret void
}

; CHECK-DAG: @replaceable is not inlined: another definition may replace
; CHECK-DAG: @strict is not inlined: {{.*}} 'strictfp'
; CHECK-DAG: @sanitized is not inlined: {{.*}} sanitizers
; CHECK-DAG: @flushing is not inlined: {{.*}} denormal
; CHECK-DAG: @for_avx512 is not inlined: the caller lacks a target feature
; CHECK-DAG: @for_gfx is not inlined: {{.*}} another processor
; CHECK-DAG: @narrow is not inlined: {{.*}} vectors
; CHECK-DAG: @fast is not inlined: {{.*}} calling conventions
; CHECK-DAG: @bare is not inlined: the callee is naked
; CHECK-DAG: @coroutine is not inlined: {{.*}} coroutine
; CHECK-DAG: @foreign is not inlined: {{.*}} personalities
; CHECK-DAG: @plain is not inlined: {{.*}} their types
; CHECK-DAG: @plain is not inlined: {{.*}} bundle
; CHECK-DAG: @saves is not inlined: {{.*}} returns twice
; CHECK-DAG: @synchronises is not inlined: {{.*}} duplicated
; CHECK-DAG: @variadic is not inlined: {{.*}} variable arguments
; CHECK-DAG: @jumps is not inlined: {{.*}} addresses of its blocks
; CHECK-DAG: @anchored is not inlined: {{.*}} convergence
; CHECK-DAG: @funclets is not inlined: {{.*}} funclets
define void @caller() "target-features"="+sse2,+avx" personality ptr @personality {
  call void @replaceable()
  call void @strict()
  call void @sanitized()
  call void @flushing()
  call void @for_avx512()
  call void @for_gfx()
  call void @narrow()
  call void @fast()
  call void @bare()
  call void @coroutine()
  call void @foreign()
  call i32 @plain(i32 1)
  call void @plain() [ "deopt"() ]
  call void @saves()
  call void @synchronises()
  call void (...) @variadic(i32 1)
  call void @jumps(ptr null)
  call void @anchored()
  invoke void @funclets() to label %end unwind label %pad
pad:
  %token = cleanuppad within none []
  cleanupret from %token unwind to caller
end:
  ret void
}

; CHECK-DAG: @featureless is not inlined: {{.*}} vectors
; CHECK-DAG: @grows is not inlined: {{.*}} an exception would not free
define void @catches() "target-features"="+avx" personality ptr @personality {
  call void @featureless()
  invoke void @grows(i32 1) to label %end unwind label %pad
pad:
  landingpad i32 cleanup
  br label %end
end:
  ret void
}

; CHECK-DAG: @grows is not inlined: {{.*}} a coroutine cannot
declare ptr @llvm.coro.begin(token, ptr)
define void @suspends() presplitcoroutine {
  call ptr @llvm.coro.begin(token none, ptr null)
  call void @grows(i32 1)
  ret void
}

; CHECK-DAG: @new_matrix is not inlined: {{.*}} matrix state
define void @has_matrix() "aarch64_new_za" {
  call void @new_matrix()
  ret void
}

; CHECK-DAG: @plain is not inlined: the caller lacks a target feature
define void @without_floats() "target-features"="-sse2" {
  call void @plain()
  ret void
}
