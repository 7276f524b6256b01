define void @f() personality ptr @g {
  %x = invoke i32 @g() to label %ok unwind label %pad
ok:
  %y = add i32 %x, 1
  ret void
pad:
  %e = landingpad i32 cleanup
  resume i32 %e
}

define void @f() personality ptr @g {
  %x = invoke i32 @g() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad i32 cleanup
  %y = add i32 %x, 1 ; error: every path
  ret void
}

define void @f() personality ptr @g {
entry:
  %x = invoke i32 @g() to label %ok unwind label %pad
pad:
  %e = landingpad i32 cleanup
  br label %ok
ok:
  %p = phi i32 [ %x, %entry ], [ 0, %pad ]
  %y = add i32 %x, 1 ; error: every path
  ret void
}

define void @f() personality ptr @g {
entry:
  %x = invoke i32 @g() to label %ok unwind label %pad
ok:
  ret void
pad:
  %p = phi i32 [ %x, %entry ] ; error: every path
  %e = landingpad i32 cleanup
  ret void
}

define void @f() {
  %x = invoke i32 @g() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad i32 cleanup ; error: personality
  ret void
}

define void @f() personality ptr @g {
  %x = invoke i32 @g() to label %ok unwind label %pad ; error: must begin with an exception pad
ok:
  ret void
pad:
  ret void
}

define void @f() personality ptr @g {
  %x = invoke i32 @g() to label %ok unwind label %pad
ok:
  br label %pad
pad:
  %e = landingpad i32 cleanup ; error: only by unwinding
  ret void
}

define void @f() personality ptr @g {
  %x = invoke i32 @g() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad i32 ; error: needs a clause
  ret void
}

define void @f() personality ptr @g {
  %x = invoke i32 @g() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad i32 cleanup
  resume i64 0 ; error: the exception
}

define void @f() personality ptr @g {
  %x = invoke i32 @g() to label %ok unwind label %pad
ok:
  ret void
pad:
  %s = catchswitch within none [label %h] unwind to caller
h:
  %c = catchpad within %s []
  catchret from %c to label %ok
}

define void @f() personality ptr @g {
  %x = invoke i32 @g() to label %ok unwind label %pad
ok:
  ret void
pad:
  %s = catchswitch within none [label %ok] unwind to caller ; error: must begin with a catchpad
}

define void @f() personality ptr @g {
  %x = invoke i32 @g() to label %ok unwind label %pad
ok:
  ret void
pad:
  %c = cleanuppad within none []
  catchret from %c to label %ok ; error: must leave a catchpad
}

define void @f() personality ptr @g {
  %x = invoke i32 @g() to label %ok unwind label %pad
ok:
  ret void
pad:
  %c = cleanuppad within none [] ; error: raised within it
  cleanupret from %c unwind label %pad
}

define void @f() personality ptr @g {
  %x = invoke i32 @g() to label %ok unwind label %pad
ok:
  ret void
pad:
  %c = cleanuppad within none []
  %y = invoke i32 @g() to label %ok unwind label %inner
inner:
  %d = cleanuppad within %c [] ; error: only one pad
  ret void
}

define void @f() personality ptr @g {
  %x = call i32 @g() [ "funclet"(token none) ] ; error: must hold one catchpad
  %y = call i32 @g() [ "deopt"(), "deopt"() ] ; error: only one "deopt" bundle
  ret void
}

; shared
declare i32 @g()
