define i32 @f() {
  ret i64 0 ; error: the returned value
}

define i32 @f() {
  ret void ; error: must return a value
}

define void @f(i8 %c) {
  br i8 %c, label %a, label %a ; error: the condition
a:
  ret void
}

define void @f() {
entry:
  br label %entry ; error: entry block
}

define void @f(i8 %c) {
  switch i8 %c, label %a [ i8 1, label %a  i8 1, label %a ] ; error: two cases
a:
  ret void
}

define void @f(i8 %c) {
  switch i8 %c, label %a [ i16 1, label %a ] ; error: a case
a:
  ret void
}

define void @f(i8 %c) {
  switch i8 %c, label %a [ i8 %c, label %a ] ; error: constant
a:
  ret void
}

define void @f(i1 %c) {
  br i1 %c, label %a, label %a, !prof !{!"branch_weights", i32 1} ; error: must have 2
a:
  ret void
}

define void @f() {
  %a = add i32 %b, 1 ; error: '%b' is not defined on every path
  %b = add i32 %b, 1 ; error: its own result
  ret void
}

define void @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  %x = add i32 1, 1
  br label %b
b:
  %y = add i32 %x, 1 ; error: every path
  ret void
}

; Unreachable code may use anything.
define void @f() {
  ret void
dead:
  %a = add i32 %b, 1
  %b = add i32 %b, 1
  ret void
}

define void @f() {
  br label %b
dead:
  %x = add i32 1, 1
  br label %b
b:
  %y = add i32 %x, 1 ; error: every path
  ret void
}

define void @f(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = add i32 1, 1
  br label %b
b:
  %right = phi i32 [ %x, %a ], [ 0, %entry ]
  %missing = phi i32 [ 0, %a ] ; error: lacks an entry for an edge from '%entry'
  %stranger = phi i32 [ 0, %a ], [ 0, %b ] ; error: no predecessor
  %twice = phi i32 [ 0, %a ], [ 0, %a ] ; error: more entries
  %early = phi i32 [ 0, %a ], [ %x, %entry ] ; error: every path
  ret void
}

define void @f(i1 %c) {
entry:
  br i1 %c, label %b, label %b
b:
  %p = phi i32 [ 0, %entry ], [ 1, %entry ] ; error: different values
  ret void
}

define void @f(i1 %c) {
entry:
  br i1 %c, label %b, label %b
b:
  %p = phi i32 [ 0, %entry ] ; error: lacks an entry
  ret void
}

define void @f() {
entry:
  br label %b
b:
  fence seq_cst
  %p = phi i32 [ 0, %entry ] ; error: before everything else
  ret void
}

@g = global ptr blockaddress(@f, %entry) ; error: entry block
define void @f() {
entry:
  ret void
}

define i32 @f() {
  %x = callbr i32 asm "", "=r,!i"() to label %a [label %b]
a:
  ret i32 %x
b:
  ret i32 %x
}
