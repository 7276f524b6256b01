; RUN: passmill run %s --passes inline | FileCheck %s

@int = external constant ptr
@float = external constant ptr
declare i32 @personality(...)
declare void @may_throw()
declare void @quiet() nounwind

define void @cleans() personality ptr @personality {
  call void @quiet()
  tail call void @may_throw()
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %inner = landingpad { ptr, i32 } catch ptr @float
  resume { ptr, i32 } %inner
}

; CHECK-LABEL: define i32 @catches(
; CHECK:         call void @quiet()
; CHECK-NEXT:    invoke void @may_throw()
; CHECK-NEXT:      unwind label %handler
; CHECK:         %inner = landingpad { ptr, i32 }
; CHECK-NEXT:      cleanup
; CHECK-NEXT:      catch ptr @float
; CHECK-NEXT:      catch ptr @int
; CHECK-NEXT:    br label %[[JOINT:[0-9]+]]
; CHECK:       handler:
; CHECK-NEXT:    %why = phi i32 [ 1, %entry ], [ 2, %second ]
; CHECK:       [[JOINT]]:
; CHECK-NEXT:    [[WHY:%.*]] = phi i32 [ %why, %handler ], [ 2, %pad ]
; CHECK-NEXT:    phi { ptr, i32 } [ %outer, %handler ], [ %inner, %pad ]
; CHECK-NEXT:    ret i32 [[WHY]]
define i32 @catches() personality ptr @personality {
entry:
  invoke void @may_throw() to label %second unwind label %handler
second:
  invoke void @cleans() to label %fine unwind label %handler
fine:
  ret i32 0
handler:
  %why = phi i32 [ 1, %entry ], [ 2, %second ]
  %outer = landingpad { ptr, i32 } cleanup catch ptr @int
  ret i32 %why
}

; CHECK-LABEL: define void @passes_on() personality ptr @personality
; CHECK:         resume
define void @passes_on() {
  call void @cleans()
  ret void
}

define i32 @pure() {
  ret i32 7
}

; CHECK-LABEL: define i32 @loses_its_handler(
; CHECK-NOT:     phi
; CHECK:         ret i32 7
; CHECK:         ret i32 poison
define i32 @loses_its_handler() personality ptr @personality {
entry:
  %x = invoke i32 @pure() to label %fine unwind label %handler
fine:
  ret i32 %x
handler:
  %why = phi i32 [ 1, %entry ]
  %outer = landingpad { ptr, i32 } cleanup
  ret i32 %why
}

declare i32 @__CxxFrameHandler3(...)

define void @plain() {
  call void @may_throw()
  ret void
}

; CHECK-LABEL: define void @in_funclet(
; CHECK:         invoke void @may_throw()
; CHECK-NEXT:      unwind label %cleanup
; CHECK:         call void @may_throw() [ "funclet"(token %pad) ]
define void @in_funclet() personality ptr @__CxxFrameHandler3 {
  invoke void @plain() to label %fine unwind label %cleanup
fine:
  ret void
cleanup:
  %pad = cleanuppad within none []
  call void @plain() [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
}
