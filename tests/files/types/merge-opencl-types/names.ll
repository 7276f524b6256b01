; Which structs are duplicates.
; RUN: passmill run %s --passes merge-opencl-types | FileCheck %s
; RUN: passmill run %s --passes merge-opencl-types --remarks 2>&1 | FileCheck %s --check-prefix=REMARK

%opencl.image1d_ro_t.2 = type opaque
%opencl.image1d_ro_t.5 = type opaque
%opencl.queue_t = type opaque
%opencl.queue_t.1 = type { i32 }
%opencl.sampler_t = type { i32 }
%opencl.sampler_t.1 = type opaque
%opencl.image2d_t.read_only = type opaque
%struct.other = type opaque
%struct.other.1 = type opaque

; CHECK: @without_an_original(%opencl.image1d_ro_t addrspace(1)*, %opencl.image1d_ro_t addrspace(1)*)
; REMARK: `%opencl.image1d_ro_t.2` is now `%opencl.image1d_ro_t`
declare void @without_an_original(%opencl.image1d_ro_t.2 addrspace(1)*, %opencl.image1d_ro_t.5 addrspace(1)*)

; CHECK: @with_bodies(%opencl.queue_t.1*, %opencl.sampler_t.1*)
; REMARK: left `%opencl.sampler_t.1`, because `%opencl.sampler_t` has a body
declare void @with_bodies(%opencl.queue_t.1*, %opencl.sampler_t.1*)

; CHECK: @others(%opencl.image2d_t.read_only*, %struct.other.1*)
declare void @others(%opencl.image2d_t.read_only*, %struct.other.1*)
