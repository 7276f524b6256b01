; RUN: passmill run %s --passes inline | FileCheck %s

define void @copy(ptr noalias %to, ptr %from, i1 %c) {
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %either = select i1 %c, ptr %to, ptr %from
  store i32 0, ptr %either
  ret void
}

; Each copy has its own scope, also when it is inlined once more.
; CHECK-LABEL: define void @twice(
; CHECK-NEXT:    call void @llvm.experimental.noalias.scope.decl(metadata [[A:![0-9]+]])
; CHECK-NEXT:    load i32, ptr %q{{.*}}, !noalias [[A]]{{$}}
; CHECK-NEXT:    store i32 {{.*}}, ptr %p{{.*}}, !alias.scope [[A]]{{$}}
; CHECK-NEXT:    select
; CHECK-NEXT:    store i32 0, ptr {{[^!]*$}}
; CHECK-NOT:     [[A]]{{[^0-9]}}
; CHECK:         !alias.scope [[B:![0-9]+]]
; CHECK-LABEL: define void @again(
; CHECK-NOT:     {{!noalias|!alias.scope}} [[A]]{{$}}
; CHECK-NOT:     {{!noalias|!alias.scope}} [[B]]{{$}}
; CHECK:         ret void
define void @twice(ptr %p, ptr %q, i1 %c) {
  call void @copy(ptr %p, ptr %q, i1 %c)
  call void @copy(ptr %q, ptr %p, i1 %c)
  ret void
}

define void @again(ptr %p, ptr %q, i1 %c) {
  call void @twice(ptr %p, ptr %q, i1 %c)
  ret void
}
