define void @f(ptr %p) {
  store i8 0, ptr %p, !llvm.access.group !0
  store i8 0, ptr %p, !llvm.access.group !{!0}
  store i8 0, ptr %p, !llvm.access.group !{!{}} ; error: distinct
  ret void
}
!0 = distinct !{}

define void @f(ptr %p) {
  call void %p(), !memprof !{!{!{i64 1}, !"cold"}}, !callsite !{i64 1}
  call void %p(), !memprof !{} ; error: empty
  call void %p(), !memprof !{!{!"cold"}} ; error: each entry
  call void %p(), !callsite !{!"f"} ; error: integers
  store i8 0, ptr %p, !callsite !{i64 1} ; error: does not apply
  ret void
}

define void @f(ptr %p) {
  %a = load i8, ptr %p, !range !{i8 -5, i8 0, i8 1, i8 3, i8 100, i8 -100}
  %b = load i8, ptr %p, !range !{i8 2, i8 2} ; error: must differ
  ret void
}

define void @f(ptr %p) {
  %a = load i8, ptr %p, !range !{i8 0, i8 2, i8 2, i8 4} ; error: nor touch
  ret void
}

define void @f(ptr %p) {
  %a = load i8, ptr %p, !range !{i8 5, i8 7, i8 0, i8 2} ; error: in order
  ret void
}

define void @f(ptr %p) {
  %a = load ptr, ptr %p, !align !{i64 8}, !dereferenceable !{i64 3}
  %b = load ptr, ptr %p, !align !{i64 3} ; error: power of two
  ret void
}

define void @f(ptr %p) {
  %a = load ptr, ptr %p, !dereferenceable !{i32 4} ; error: one i64
  ret void
}
