; RUN: passmill run %s --passes print-facts -o %t 2>&1 | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@x = external addrspace(3) global [0 x i32]
@y = external addrspace(3) global [0 x i32]

define void @f(ptr addrspace(1) %global, ptr %generic) {
  %first = load i32, ptr addrspace(3) @x
  ; CHECK: %sized_at_launch: may alias.
  %sized_at_launch = load i32, ptr addrspace(3) @y
  %cast = addrspacecast ptr addrspace(1) %global to ptr
  ; CHECK: %other_space: apart.
  %other_space = load i32, ptr %cast
  ; CHECK: %any_space: may alias.
  %any_space = load i32, ptr %generic
  ; CHECK: %no_library: reads true, writes true.
  %no_library = call i64 @strlen(ptr %cast)
  ret void
}

declare i64 @strlen(ptr)
