; RUN: passmill translate %s --to 14 | FileCheck %s
; RUN: passmill translate %s --to 15 | FileCheck %s --check-prefix=BARE
; RUN: passmill translate %s --to 15 | passmill translate - --to 14 | FileCheck %s --check-prefix=NAMED
; RUN: passmill translate %s --to 14 | passmill translate - --to 22 | FileCheck %s --check-prefix=BACK

target triple = "spir64"

; CHECK: @kernel(%opencl.image2d_ro_t addrspace(1)* %image, %opencl.sampler_t addrspace(2)* %sampler, %spirv.SampledImage._float_1_0_0_0_0_0_0 addrspace(1)* %both, <4 x float> addrspace(1)* %out)
; CHECK:   store %opencl.event_t* null, %opencl.event_t** %event
; BARE:  @kernel(ptr addrspace(1) %image, ptr addrspace(2) %sampler, ptr addrspace(1) %both,
; NAMED: @kernel(%opencl.image2d_ro_t addrspace(1)* %image, %opencl.sampler_t addrspace(2)* %sampler, i8 addrspace(1)* %both,
; BACK:  @kernel(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, target("spirv.SampledImage", float, 1, 0, 0, 0, 0, 0, 0) %both,
define spir_kernel void @kernel(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, target("spirv.SampledImage", float, 1, 0, 0, 0, 0, 0, 0) %both, ptr addrspace(1) %out) {
  %event = alloca target("spirv.Event")
  store target("spirv.Event") zeroinitializer, ptr %event
  %colour = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, <2 x i32> zeroinitializer)
  %part = call spir_func <4 x float> @_Z5fractDv4_fPU3AS1S_(<4 x float> %colour, ptr addrspace(1) %out)
  ret void
}

; CHECK: @_Z5fractDv4_fPU3AS1S_(<4 x float>, <4 x float> addrspace(1)*)
; CHECK: @_Z17wait_group_eventsiPU3AS49ocl_event(i32, %opencl.event_t* addrspace(4)*)
; CHECK: @_Z30atomic_compare_exchange_strongPU3AS4VU7_AtomiclPU3AS4ll(i64 addrspace(4)*, i64 addrspace(4)*, i64)
; CHECK: @_Z3twoPU3AS1KtS0_(i16 addrspace(1)*, i16 addrspace(1)*)
; CHECK: @_Z7too_fewPf(i8*, i8*)
declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32>)
declare spir_func <4 x float> @_Z5fractDv4_fPU3AS1S_(<4 x float>, ptr addrspace(1))
declare spir_func void @_Z17wait_group_eventsiPU3AS49ocl_event(i32, ptr addrspace(4))
declare spir_func i1 @_Z30atomic_compare_exchange_strongPU3AS4VU7_AtomiclPU3AS4ll(ptr addrspace(4), ptr addrspace(4), i64)
declare spir_func void @_Z3twoPU3AS1KtS0_(ptr addrspace(1), ptr addrspace(1))
declare spir_func void @_Z7too_fewPf(ptr, ptr)
