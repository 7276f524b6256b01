; RUN: passmill run %s --passes expand | FileCheck %s
; RUN: passmill run %s --passes expand-users | FileCheck %s --check-prefix=USERS

@data = global [4 x i32] zeroinitializer
@fixed = constant i32 1
@weak = extern_weak global i8

declare i32 @personality(...)
declare void @may_throw()

; CHECK-LABEL: define { i32*, i8*, i32 } @aggregate(
; CHECK-NEXT: %1 = getelementptr inbounds [4 x i32], [4 x i32]* @data, i32 0, i32 2
; CHECK-NEXT: %2 = bitcast i32* @fixed to i8*
; CHECK-NEXT: %3 = insertvalue { i32*, i8*, i32 } { i32* poison, i8* poison, i32 7 }, i32* %1, 0
; CHECK-NEXT: %4 = insertvalue { i32*, i8*, i32 } %3, i8* %2, 1
; USERS-LABEL: define { i32*, i8*, i32 } @aggregate(
; USERS-NEXT: %1 = getelementptr
; USERS-NEXT: %2 = insertvalue {{.*}} { i32* poison, i8* bitcast (i32* @fixed to i8*), i32 7 }, i32* %1, 0
define { i32*, i8*, i32 } @aggregate() {
  ret { i32*, i8*, i32 } { i32* getelementptr inbounds ([4 x i32], [4 x i32]* @data, i32 0, i32 2), i8* bitcast (i32* @fixed to i8*), i32 7 }
}

; A division that may trap runs only on its own edge.
; CHECK-LABEL: define i64 @trap(
; CHECK-NEXT: entry:
; CHECK-NEXT: switch
; CHECK: split:
; CHECK-NEXT: ptrtoint
; CHECK-NEXT: [[Q:%.*]] = udiv i64 8,
; CHECK: phi i64 {{.*}}[[Q]], %split ], [ 0, %other ]
define i64 @trap(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %join
                                i32 2, label %join ]
other:
  br label %join
join:
  %r = phi i64 [ udiv (i64 8, i64 ptrtoint (i8* @weak to i64)), %entry ], [ udiv (i64 8, i64 ptrtoint (i8* @weak to i64)), %entry ], [ 0, %other ]
  ret i64 %r
}

; CHECK-LABEL: define void @must_be_constant(
; CHECK: "i"(i8* bitcast (i32* @fixed to i8*))
; CHECK: (i8* blockaddress(@must_be_constant, %done))
; CHECK: catch i8* bitcast (i32* @fixed to i8*)
define void @must_be_constant() personality i32 (...)* @personality {
entry:
  call void asm sideeffect "", "i"(i8* bitcast (i32* @fixed to i8*))
  callbr void asm sideeffect "", "i"(i8* blockaddress(@must_be_constant, %done)) to label %on [label %done]
on:
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %e = landingpad { i8*, i32 } catch i8* bitcast (i32* @fixed to i8*)
  br label %done
done:
  ret void
}

define i8* @tail(i32* (i8*)* %f) {
  %g = bitcast i32* (i8*)* %f to i32* (i32* (i8*)*)*
  %r = musttail call i32* %g(i32* (i8*)* %f)
  %cast = bitcast i32* %r to i8*
  ret i8* %cast
}
