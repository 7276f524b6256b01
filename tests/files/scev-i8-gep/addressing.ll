; RUN: passmill run %s --passes scev-i8-gep | FileCheck %s --check-prefix=SCALED
; RUN: passmill run %s --passes scev-i8-gep --set scev-i8-gep.addressing=base \
; RUN:   | FileCheck %s --check-prefix=BASE
; RUN: not passmill run %s --passes scev-i8-gep --set scev-i8-gep.addressing=indexed 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ERROR
; ERROR: error: {{.*}}indexed
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

; The scales 2 and 4 share an index, and the stride 20 gets a pointer.
; SCALED:       loop:
; SCALED-DAG:     phi ptr
; SCALED-DAG:     phi i64
; SCALED-NOT:     phi
; SCALED:         getelementptr i8, ptr %sr{{.*}}, i64 20

; BASE:         loop:
; BASE-COUNT-3:   phi ptr
; BASE-NOT:       shl
define void @mixed(ptr noundef %a, ptr noundef %b, ptr noundef %c, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %half = getelementptr inbounds i16, ptr %a, i64 %i
  store i16 0, ptr %half
  %word = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %word
  %row = getelementptr inbounds [5 x i32], ptr %c, i64 %i
  store i32 0, ptr %row
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
