; RUN: passmill run %s --passes fold-gep-casts | FileCheck %s

; Space 3 has 32-bit indices here, although no layout says so.
target triple = "amdgcn-amd-amdhsa"

define void @f([4 x i32] addrspace(3)* %p, i64 %i) {
  %cast = addrspacecast [4 x i32] addrspace(3)* %p to [0 x i32]*
  ; CHECK: %may_wrap = getelementptr [0 x i32], [0 x i32]* %cast
  %may_wrap = getelementptr [0 x i32], [0 x i32]* %cast, i64 0, i64 %i
  ; CHECK: getelementptr inbounds [4 x i32], [4 x i32] addrspace(3)* %p
  %within = getelementptr inbounds [0 x i32], [0 x i32]* %cast, i64 0, i64 %i
  ret void
}
