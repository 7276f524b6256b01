; RUN: passmill run %s --passes cse | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @weakens(
; CHECK-NEXT:  %a = add nuw i32 %x, %y
; CHECK-NEXT:  %l = load i32, ptr %p{{(, align 4)?$}}
; CHECK-NEXT:  call void (...) @use(i32 %a, i32 %a, i32 %l, i32 %l)
define void @weakens(i32 %x, i32 %y, ptr %p) {
  %a = add nuw nsw i32 %x, %y
  %b = add nuw i32 %y, %x
  %l = load i32, ptr %p, !range !0
  %m = load i32, ptr %p
  store i32 %m, ptr %p
  call void (...) @use(i32 %a, i32 %b, i32 %l, i32 %m)
  ret void
}

; CHECK-LABEL: @across_a_loop(
; CHECK:       exit:
; CHECK-NEXT:  call void (...) @use(i32 %x, i1 false, i64 %first)
define void @across_a_loop(ptr noalias %p, ptr %text, i32 %x) {
entry:
  store i32 %x, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %first = call i64 @strlen(ptr %text) memory(argmem: read)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store i32 %i, ptr %next
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %x
  br i1 %more, label %loop, label %exit
exit:
  %seen = load i32, ptr %p
  %again = icmp ult i32 %j, %x
  %second = call i64 @strlen(ptr %text) memory(argmem: read)
  call void (...) @use(i32 %seen, i1 %again, i64 %second)
  ret void
}

declare void @use(...)
declare i64 @strlen(ptr)

!0 = !{i32 0, i32 9}
