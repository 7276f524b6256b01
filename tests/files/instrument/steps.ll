; RUN: passmill run %s --passes steps --functions 'f*' --stats 2>&1 | FileCheck %s

; CHECK: before: 2 selected
; CHECK-NEXT: run: first
; CHECK-NEXT: run: final
; CHECK-NEXT: run: from_before
; CHECK-NEXT: after: 3 calls

; Equal strings are one, unless a program could tell them apart.
; CHECK: @.str = private unnamed_addr constant [5 x i8] c"same\00"
; CHECK-COUNT-3: private constant [5 x i8] c"same\00"
; CHECK-NOT: c"same

; CHECK: define void @first() {
; CHECK-NEXT: call void @helper(ptr @.str, ptr @.str, ptr @own)
define void @first() {
  ret void
}

; CHECK: define void @other() {
; CHECK-NEXT: ret void
define void @other() {
  ret void
}

; CHECK: define void @final() {
; CHECK-NEXT: call void @helper(ptr @.str, ptr @.str, ptr @own.{{[0-9]+}})
define void @final() {
  ret void
}

; CHECK: define internal void @helper(
; CHECK-NOT: @from_before
; CHECK: !llvm.module.flags = !{![[FLAG:[0-9]+]]}
; CHECK: ![[FLAG]] = !{i32 7, !"stage", i32 2}
; CHECK: {{calls.* 5|5 .*calls}}
