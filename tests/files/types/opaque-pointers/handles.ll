; RUN: passmill run %s --passes opaque-pointers --remarks 2>&1 | FileCheck %s --check-prefix=BARE
; RUN: passmill run %s --passes opaque-pointers --set opaque-pointers.target-types=true | FileCheck %s
; RUN: passmill run %s --passes opaque-pointers --set opaque-pointers.target-types=true --remarks 2>&1 \
; RUN:   | FileCheck %s --check-prefix=LEFT

%opencl.image2d_array_wo_t = type opaque
%opencl.event_t = type opaque
%opencl.event_t.1 = type opaque
%opencl.clk_event_t = type opaque
%opencl.image2d_t = type opaque
%spirv.SampledImage._float_1_0_0_0_0_0_0 = type opaque
%spirv.Sampler = type opaque

; BARE: `%opencl.image2d_array_wo_t addrspace(1)*` becomes a bare pointer
; BARE: @take(ptr addrspace(1) nocapture noundef,
; CHECK: declare target("spirv.Event") @take(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 1) noundef, target("spirv.Event"))
declare nonnull %opencl.event_t* @take(%opencl.image2d_array_wo_t addrspace(1)* nocapture noundef, %opencl.event_t.1*)

; CHECK: @spirv(target("spirv.SampledImage", float, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"))
declare void @spirv(%spirv.SampledImage._float_1_0_0_0_0_0_0 addrspace(1)*, %spirv.Sampler addrspace(2)*)

; CHECK-LABEL: @passed_on(
; CHECK-NEXT:    store target("spirv.Event") zeroinitializer, ptr %slot
; CHECK-NEXT:    %event = load target("spirv.Event"), ptr %slot{{$}}
; CHECK-NEXT:    @take(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 1) %image, target("spirv.Event") %event)
define void @passed_on(%opencl.image2d_array_wo_t addrspace(1)* readonly %image, %opencl.event_t** %slot) {
  store %opencl.event_t* null, %opencl.event_t** %slot
  %event = load %opencl.event_t*, %opencl.event_t** %slot, !nonnull !{}
  %cast = bitcast %opencl.event_t* %event to %opencl.event_t.1*
  %next = call %opencl.event_t* @take(%opencl.image2d_array_wo_t addrspace(1)* nocapture %image, %opencl.event_t.1* %cast)
  ret void
}

; CHECK: @stay_pointers(ptr %event, ptr addrspace(1) %no_access)
; LEFT-DAG: `%opencl.clk_event_t*` becomes a bare pointer: the module uses it as a pointer
; LEFT-DAG: `%opencl.image2d_t addrspace(1)*` becomes a bare pointer: no target extension type
define i64 @stay_pointers(%opencl.clk_event_t* %event, %opencl.image2d_t addrspace(1)* %no_access) {
  %bits = ptrtoint %opencl.clk_event_t* %event to i64
  ret i64 %bits
}
