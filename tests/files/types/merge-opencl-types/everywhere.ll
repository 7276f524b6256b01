; A duplicate is merged in every place that stores a type.
; RUN: passmill run %s --passes merge-opencl-types | FileCheck %s --implicit-check-not=event_t.

target datalayout = "e-i64:64"
target triple = "spir64"

; CHECK: %opencl.event_t = type opaque
%opencl.event_t = type opaque
%opencl.event_t.3 = type opaque
%opencl.event_t.3.7 = type opaque

; CHECK: %node = type { %opencl.event_t*, %node*, [2 x %opencl.event_t*] }
%node = type { %opencl.event_t.3*, %node*, [2 x %opencl.event_t.3.7*] }

; CHECK:      @events = global [4 x %opencl.event_t*] zeroinitializer
; CHECK-NEXT: @third = global %opencl.event_t** getelementptr inbounds ([4 x %opencl.event_t*], [4 x %opencl.event_t*]* @events, i64 0, i64 2)
; CHECK-NEXT: @same = global [4 x %opencl.event_t*]* @events
@events = global [4 x %opencl.event_t.3*] zeroinitializer
@third = global %opencl.event_t.3** getelementptr inbounds ([4 x %opencl.event_t.3*], [4 x %opencl.event_t.3*]* @events, i64 0, i64 2)
@same = global [4 x %opencl.event_t*]* bitcast ([4 x %opencl.event_t.3*]* @events to [4 x %opencl.event_t*]*)

; CHECK: declare %opencl.event_t* @wait(%opencl.event_t*)
declare %opencl.event_t.3* @wait(%opencl.event_t.3*)

; CHECK: declare void @by_value({ %opencl.event_t* }* byval({ %opencl.event_t* }))
declare void @by_value({ %opencl.event_t.3* }* byval({ %opencl.event_t.3* }))

; CHECK:     declare %opencl.event_t* @llvm.ssa.copy.p0s_opencl.event_ts(%opencl.event_t* returned)
; CHECK-NOT: declare
declare %opencl.event_t* @llvm.ssa.copy.p0s_opencl.event_ts(%opencl.event_t* returned)
declare %opencl.event_t.3* @llvm.ssa.copy.p0s_opencl.event_t.3s(%opencl.event_t.3* returned)

; CHECK:      define %opencl.event_t* @f(%opencl.event_t* %event, i64 %i)
; CHECK-NEXT:   %box = alloca { %opencl.event_t* }
; CHECK-NEXT:   %slot = getelementptr [4 x %opencl.event_t*], [4 x %opencl.event_t*]* @events, i64 0, i64 %i
; CHECK-NEXT:   store %opencl.event_t* %event, %opencl.event_t** %slot
; CHECK-NEXT:   call void @by_value({ %opencl.event_t* }* byval({ %opencl.event_t* }) %box)
; CHECK-NEXT:   %done = call %opencl.event_t* @wait(%opencl.event_t* %event)
; CHECK-NEXT:   %copy = call %opencl.event_t* @llvm.ssa.copy.p0s_opencl.event_ts(%opencl.event_t* %done)
; CHECK-NEXT:   ret %opencl.event_t* %copy
define %opencl.event_t.3* @f(%opencl.event_t* %event, i64 %i) noinline optnone {
  %box = alloca { %opencl.event_t.3* }
  %slot = getelementptr [4 x %opencl.event_t.3*], [4 x %opencl.event_t.3*]* @events, i64 0, i64 %i
  %cast = bitcast %opencl.event_t* %event to %opencl.event_t.3*
  store %opencl.event_t.3* %cast, %opencl.event_t.3** %slot
  call void @by_value({ %opencl.event_t.3* }* byval({ %opencl.event_t.3* }) %box)
  %done = call %opencl.event_t* bitcast (%opencl.event_t.3* (%opencl.event_t.3*)* @wait to %opencl.event_t* (%opencl.event_t*)*)(%opencl.event_t* %event)
  %back = bitcast %opencl.event_t* %done to %opencl.event_t.3*
  %copy = call %opencl.event_t.3* @llvm.ssa.copy.p0s_opencl.event_t.3s(%opencl.event_t.3* %back)
  ret %opencl.event_t.3* %copy
}

; CHECK: !0 = !{%opencl.event_t* null, %opencl.event_t* (%opencl.event_t*)* @wait}
!hints = !{!0}
!0 = !{%opencl.event_t.3* null, %opencl.event_t.3* (%opencl.event_t.3*)* @wait}
