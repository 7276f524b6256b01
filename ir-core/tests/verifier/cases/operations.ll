define void @f(float %a) {
  %r = add float %a, %a ; error: 'add' works on integers
  %s = fadd i32 1, 2 ; error: 'fadd' works on floats
  ret void
}

define void @f(i32 %a) {
  %r = fneg i32 %a ; error: floats
  ret void
}

define void @f(float %a) {
  %r = icmp eq float %a, %a ; error: cannot compare
  ret void
}

define void @f(ptr %a) {
  %r = fcmp oeq ptr %a, %a ; error: cannot compare
  ret void
}

define void @f(i32 %a) {
  %r = trunc i32 %a to i32 ; error: cannot convert
  ret void
}

define void @f(<2 x i32> %a) {
  %r = zext <2 x i32> %a to <4 x i64> ; error: cannot convert
  ret void
}

define void @f(half %a) {
  %r = fpext half %a to bfloat ; error: cannot convert
  ret void
}

define void @f(ptr %a) {
  %r = bitcast ptr %a to i64 ; error: cannot convert
  ret void
}

define void @f(ptr %a) {
  %r = bitcast ptr %a to ptr addrspace(1) ; error: cannot convert
  ret void
}

define void @f(ptr %a) {
  %r = addrspacecast ptr %a to ptr ; error: cannot convert
  ret void
}

define void @f({ i32 } %a) {
  %r = bitcast { i32 } %a to i32 ; error: cannot convert
  ret void
}

define void @f(<vscale x 2 x i32> %a) {
  %r = bitcast <vscale x 2 x i32> %a to i64 ; error: cannot convert
  ret void
}

define void @f(<1 x ptr> %a, <8 x i1> %b) {
  %r = bitcast <1 x ptr> %a to ptr
  %s = bitcast <8 x i1> %b to i8
  ret void
}

@g = global i64 ptrtoint (i32 1 to i64) ; error: cannot convert

define void @f(i8 %c) {
  %r = select i8 %c, i32 1, i32 2 ; error: the condition
  ret void
}

define void @f(<2 x i1> %c) {
  %r = select <2 x i1> %c, i32 1, i32 2 ; error: the condition
  ret void
}

define void @f(i1 %c) {
  %r = select i1 %c, i32 1, i64 2 ; error: the second choice
  ret void
}

define void @f(i1 %c) {
  %r = select nnan i1 %c, i32 1, i32 2 ; error: fast-math
  ret void
}

define void @f(ptr %p) {
  %r = getelementptr i8, ptr %p, float 1.0 ; error: must be an integer
  ret void
}

define void @f(ptr %p, i32 %i) {
  %r = getelementptr { i8 }, ptr %p, i32 0, i32 %i ; error: constant i32
  ret void
}

define void @f(ptr %p) {
  %r = getelementptr { i8 }, ptr %p, i32 0, i32 1 ; error: no field
  ret void
}

define void @f(ptr %p) {
  %r = getelementptr i8, ptr %p, i32 0, i32 0 ; error: no members
  ret void
}

%T = type opaque
define void @f(ptr %p) {
  %r = getelementptr %T, ptr %p, i32 1 ; error: no size
  ret void
}

define void @f(<2 x ptr> %p, <4 x i32> %i) {
  %r = getelementptr i8, <2 x ptr> %p, <4 x i32> %i ; error: differ in length
  ret void
}

define void @f(ptr %p, <2 x i8> %i) {
  %r = getelementptr { i8, i8 }, ptr %p, <2 x i8> %i, <2 x i32> splat (i32 1)
  ret void
}

define void @f(<2 x i32> %v) {
  %r = insertelement <2 x i32> %v, i64 1, i32 0 ; error: the element
  ret void
}

define void @f(<2 x i32> %v) {
  %r = extractelement <2 x i32> %v, ptr null ; error: the index
  ret void
}

define void @f(<2 x i32> %v) {
  %r = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 0, i32 4> ; error: below 4
  ret void
}

define void @f(<2 x i32> %v) {
  %r = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> %v ; error: must be a constant
  ret void
}

define void @f({ i8 } %s) {
  %r = insertvalue { i8 } %s, i32 1, 0 ; error: the member
  ret void
}

define void @f([2 x i8] %s) {
  %r = insertvalue [2 x i8] %s, i8 1, 2 ; error: no member
  ret void
}
