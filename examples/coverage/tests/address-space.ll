; RUN: passmill run %s --passes coverage | FileCheck %s

; CHECK: call void @coverage.report({{.*}} addrspacecast (ptr addrspace(1) @f.counters to ptr), i64 1)
target datalayout = "G1"

define void @f(ptr %p) {
  ret void
}
