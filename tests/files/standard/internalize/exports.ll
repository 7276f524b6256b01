; RUN: passmill run %s --passes internalize --set 'internalize.keep=["api_*"]' | FileCheck %s

module asm "call from_assembly"

$shared = comdat any
$alone = comdat any

; CHECK: @llvm.used = appending
; CHECK: @used = global
; CHECK: @placed = global
; CHECK: @device = externally_initialized global
; CHECK: @data = internal global
; CHECK: @guard = linkonce_odr global i8 0, comdat($shared)
; CHECK: @declared = external global
@llvm.used = appending global [1 x ptr] [ptr @used], section "llvm.metadata"
@used = global i8 0
@placed = global i8 0, section "table"
@device = externally_initialized global i8 0
@data = hidden global i8 0
@guard = linkonce_odr global i8 0, comdat($shared)
@declared = external global i8

; CHECK: define i32 @main(
; CHECK: define amdgpu_kernel void @kernel(
; CHECK: define void @annotated(
; CHECK: define void @from_assembly(
; CHECK: define linkonce_odr void @api_one() comdat($shared)
; CHECK: define internal void @alone() {
; CHECK: define available_externally void @copy(
define i32 @main() { ret i32 0 }
define amdgpu_kernel void @kernel() { ret void }
define void @annotated() { ret void }
define void @from_assembly() { ret void }
define linkonce_odr void @api_one() comdat($shared) { ret void }
define weak_odr void @alone() comdat { ret void }
define available_externally void @copy() { ret void }

!nvvm.annotations = !{!0}
!0 = !{ptr @annotated, !"kernel", i32 1}
