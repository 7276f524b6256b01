%T = type opaque
define void @f(ptr %p) {
  %a = alloca %T ; error: no size
  %l = load [2 x %T], ptr %p ; error: no size
  ret void
}

define void @f() {
  %a = alloca i8, float 1.0 ; error: the count
  ret void
}

define void @f(i64 %p) {
  %l = load i8, i64 %p ; error: pointer
  ret void
}

define void @f(ptr %p) {
  %l = load atomic i8, ptr %p release, align 1 ; error: cannot be 'release'
  store atomic i8 0, ptr %p acquire, align 1 ; error: cannot be 'acquire'
  ret void
}

define void @f(ptr %p) {
  %l = load atomic i24, ptr %p acquire, align 4 ; error: power of two
  ret void
}

define void @f(ptr %p) {
  %l = load atomic { i8 }, ptr %p acquire, align 1 ; error: cannot work on
  ret void
}

define void @f(ptr %p) {
  %l = cmpxchg ptr %p, float 0.0, float 1.0 seq_cst seq_cst ; error: cannot work on
  ret void
}

define void @f(ptr %p) {
  %l = cmpxchg ptr %p, i8 0, i8 1 seq_cst release ; error: on failure
  ret void
}

define void @f(ptr %p) {
  %l = atomicrmw fadd ptr %p, i32 1 seq_cst ; error: cannot work on
  ret void
}

define void @f(ptr %p) {
  %l = atomicrmw add ptr %p, i32 1 unordered ; error: 'unordered'
  ret void
}

define void @f(ptr %p) {
  %l = atomicrmw fadd ptr %p, <2 x half> zeroinitializer monotonic
  %m = atomicrmw xchg ptr %p, ptr %p monotonic
  ret void
}

define void @f(ptr %p) {
  %l = load i32, ptr %p, !range !{i8 0, i8 1} ; error: a bound of !range
  ret void
}

define void @f(ptr %p) {
  %l = load i32, ptr %p, !nonnull !{} ; error: !nonnull
  ret void
}

define void @f(i32 %a) {
  %l = add i32 %a, 1, !range !{i32 0, i32 1} ; error: !range
  ret void
}
