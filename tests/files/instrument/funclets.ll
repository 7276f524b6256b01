; RUN: passmill run %s --passes hook-blocks 2>&1 | FileCheck %s
; RUN: passmill run %s --passes move-calls --functions moved | FileCheck %s --check-prefix MOVED

; CHECK: warning: {{.*}}several funclets share

declare void @may_throw()
declare i32 @value()
declare void @fail(i32)
declare i32 @__CxxFrameHandler3(...)

; CHECK-LABEL: define void @nested(
; CHECK: %outer = catchpad
; CHECK-NEXT: call void @hook() [ "funclet"(token %outer) ]
; CHECK: %inner = catchpad
; CHECK-NEXT: call void @hook() [ "funclet"(token %inner) ]
; CHECK: back:
; CHECK-NEXT: call void @hook() [ "funclet"(token %outer) ]
; CHECK: done:
; CHECK-NEXT: call void @hook(){{$}}
define void @nested() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw() to label %done unwind label %first
first:
  %one = catchswitch within none [label %handler] unwind to caller
handler:
  %outer = catchpad within %one [ptr null, i32 64, ptr null]
  invoke void @may_throw() [ "funclet"(token %outer) ] to label %back unwind label %second
second:
  %two = catchswitch within %outer [label %deeper] unwind to caller
deeper:
  %inner = catchpad within %two [ptr null, i32 64, ptr null]
  catchret from %inner to label %back
back:
  catchret from %outer to label %done
done:
  ret void
}

; A block for failed checks is copied for each funclet that goes there.
; CHECK-LABEL: define void @shared(
; CHECK: failed:
; CHECK-NEXT: phi i32 [ 1, %entry ]{{$}}
; CHECK-NEXT: call void @hook(){{$}}
; CHECK: phi i32 [ 2, %cleanup ]{{$}}
; CHECK-NEXT: call void @hook() [ "funclet"(token %pad) ]
; CHECK-NEXT: br label
; CHECK: call void @fail(i32 %code{{.*}}) [ "funclet"(token %pad) ]
define void @shared(i1 %ok) personality ptr @__CxxFrameHandler3 {
entry:
  br i1 %ok, label %work, label %failed
work:
  invoke void @may_throw() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  br i1 %ok, label %leave, label %failed
leave:
  cleanupret from %pad unwind to caller
failed:
  %code = phi i32 [ 1, %entry ], [ 2, %cleanup ]
  br label %stop
stop:
  call void @fail(i32 %code)
  unreachable
done:
  ret void
}

; A block whose address is taken cannot be copied.
define void @addressed(i1 %ok) personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw() to label %jump unwind label %cleanup
jump:
  indirectbr ptr blockaddress(@addressed, %failed), [label %failed]
cleanup:
  %pad = cleanuppad within none []
  br label %failed
failed:
  unreachable
}

; MOVED-LABEL: define void @moved(
; MOVED: %to.cleanup = call i32 @value() [ "deopt"(i32 7), "funclet"(token %pad) ]
; MOVED: %to.done = call i32 @value() [ "deopt"(i32 8) ]
define void @moved() personality ptr @__CxxFrameHandler3 {
entry:
  %to.cleanup = call i32 @value() [ "deopt"(i32 7) ]
  invoke void @may_throw() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  %to.done = call i32 @value() [ "funclet"(token %pad), "deopt"(i32 8) ]
  cleanupret from %pad unwind to caller
done:
  ret void
}

; Up to LLVM 20, inline assembly without a bundle costs the handler too.
; CHECK-LABEL: define void @assembly(
; CHECK: call void asm sideeffect "nop", ""() [ "funclet"(token %pad) ]
define void @assembly() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  call void asm sideeffect "nop", ""()
  cleanupret from %pad unwind to caller
done:
  ret void
}
