; RUN: passmill run %s --passes gep-to-i8 | FileCheck %s

target datalayout = "e-i64:64"

@table = global [8 x i32] zeroinitializer

; CHECK: @third = global i32* bitcast (i8* getelementptr (i8, i8* bitcast ([8 x i32]* @table to i8*), i64 8) to i32*)
@third = global i32* getelementptr ([8 x i32], [8 x i32]* @table, i64 0, i64 2)

; No cast is left between two GEPs.
; CHECK-LABEL: @chain(
; CHECK-NEXT:    %1 = bitcast [8 x i32] addrspace(1)* %p to i8 addrspace(1)*
; CHECK-NEXT:    %row = getelementptr i8, i8 addrspace(1)* %1, i64 32
; CHECK-NEXT:    %2 = mul i64 %i, 4
; CHECK-NEXT:    %cell = getelementptr i8, i8 addrspace(1)* %row, i64 %2
; CHECK-NEXT:    %3 = bitcast i8 addrspace(1)* %cell to i32 addrspace(1)*
; CHECK-NEXT:    ret i32 addrspace(1)* %3
define i32 addrspace(1)* @chain([8 x i32] addrspace(1)* %p, i64 %i) {
  %row = getelementptr [8 x i32], [8 x i32] addrspace(1)* %p, i64 1
  %cell = getelementptr [8 x i32], [8 x i32] addrspace(1)* %row, i64 0, i64 %i
  ret i32 addrspace(1)* %cell
}
