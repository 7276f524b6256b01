; RUN: passmill run %s --passes fold-gep-casts | FileCheck %s

target datalayout = "e-p:64:64-p3:32:32"

@table = global [10 x i32] zeroinitializer

; CHECK-LABEL: @array_to_array(
; CHECK-NEXT:    %q = getelementptr inbounds [10 x i32], [10 x i32]* %p, i64 0, i64 %i, !note !0
; CHECK-NEXT:    ret i32* %q
define i32* @array_to_array([10 x i32]* %p, i64 %i) {
  %cast = bitcast [10 x i32]* %p to [0 x i32]*
  %q = getelementptr inbounds [0 x i32], [0 x i32]* %cast, i64 0, i64 %i, !note !0
  ret i32* %q
}

; CHECK-LABEL: @element_to_array(
; CHECK-NEXT:    %q = getelementptr { i8, i32 }, { i8, i32 }* %p, i64 %i, i32 1
; CHECK-NEXT:    ret i32* %q
define i32* @element_to_array({ i8, i32 }* %p, i64 %i) {
  %cast = bitcast { i8, i32 }* %p to [4 x { i8, i32 }]*
  %q = getelementptr [4 x { i8, i32 }], [4 x { i8, i32 }]* %cast, i64 0, i64 %i, i32 1
  ret i32* %q
}

; CHECK-LABEL: @address_space(
; CHECK-NEXT:    %q = getelementptr inbounds [10 x i32], [10 x i32] addrspace(3)* %p, i64 0, i64 %i
; CHECK-NEXT:    %1 = addrspacecast i32 addrspace(3)* %q to i32*
; CHECK-NEXT:    ret i32* %1
define i32* @address_space([10 x i32] addrspace(3)* %p, i64 %i) {
  %cast = addrspacecast [10 x i32] addrspace(3)* %p to [0 x i32]*
  %q = getelementptr inbounds [0 x i32], [0 x i32]* %cast, i64 0, i64 %i
  ret i32* %q
}

; The cast that one fold leaves is the start of the next, wherever its block is.
; CHECK-LABEL: @one_after_another(
; CHECK:         %cell = getelementptr inbounds [3 x i8], [3 x i8] addrspace(1)* %row, i64 0, i64 %i
; CHECK:         %row = getelementptr inbounds [2 x [3 x i8]], [2 x [3 x i8]] addrspace(1)* %p, i64 0, i64 1
; CHECK-NEXT:    br label
define i8* @one_after_another([2 x [3 x i8]] addrspace(1)* %p, i64 %i) {
  br label %first
second:
  %cell = getelementptr inbounds [3 x i8], [3 x i8]* %row, i64 0, i64 %i
  ret i8* %cell
first:
  %cast = addrspacecast [2 x [3 x i8]] addrspace(1)* %p to [0 x [3 x i8]]*
  %row = getelementptr inbounds [0 x [3 x i8]], [0 x [3 x i8]]* %cast, i64 0, i64 1
  br label %second
}

; CHECK-LABEL: @constants(
; CHECK-NEXT:    %q = getelementptr [10 x i32], [10 x i32]* @table, i64 0, i64 %i
; CHECK-NEXT:    store i32 1, i32* getelementptr ([10 x i32], [10 x i32]* @table, i64 0, i64 2)
define i32* @constants(i64 %i) {
  %q = getelementptr [0 x i32], [0 x i32]* bitcast ([10 x i32]* @table to [0 x i32]*), i64 0, i64 %i
  store i32 1, i32* getelementptr ([0 x i32], [0 x i32]* bitcast ([10 x i32]* @table to [0 x i32]*), i64 0, i64 2)
  ret i32* %q
}

; CHECK-LABEL: @left(
; CHECK:         %not_zero = getelementptr [5 x i32], [5 x i32]* %five,
; CHECK:         %other_element = getelementptr [5 x float], [5 x float]* %floats,
; CHECK:         %no_second_index = getelementptr [5 x i32], [5 x i32]* %array,
; CHECK:         %lanes = getelementptr [5 x i32], [5 x i32]* %array,
; CHECK:         %could_wrap = getelementptr [5 x i32], [5 x i32]* %wide,
; CHECK:         %in_a_cycle = getelementptr [5 x i32], [5 x i32]* %cycle,
define void @left([10 x i32]* %p, i32* %element, i32 addrspace(3)* %narrow, i64 %i) {
  %five = bitcast [10 x i32]* %p to [5 x i32]*
  %not_zero = getelementptr [5 x i32], [5 x i32]* %five, i64 1, i64 %i
  %floats = bitcast [10 x i32]* %p to [5 x float]*
  %other_element = getelementptr [5 x float], [5 x float]* %floats, i64 0, i64 %i
  %array = bitcast i32* %element to [5 x i32]*
  %no_second_index = getelementptr [5 x i32], [5 x i32]* %array, i64 0
  %lanes = getelementptr [5 x i32], [5 x i32]* %array, <2 x i64> zeroinitializer, i64 %i
  %wide = addrspacecast i32 addrspace(3)* %narrow to [5 x i32]*
  %could_wrap = getelementptr [5 x i32], [5 x i32]* %wide, i64 0, i64 %i
  ret void
unreached:
  %cycle = bitcast [5 x i32]* %cycle to [5 x i32]*
  %in_a_cycle = getelementptr [5 x i32], [5 x i32]* %cycle, i64 0, i64 %i
  ret void
}

!0 = !{}
