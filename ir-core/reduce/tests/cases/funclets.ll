; LLVM 16
; KEEP = catchpad
target triple = "x86_64-pc-windows-msvc"

declare i32 @__CxxFrameHandler3(...)
declare i32 @work(i32)

define i32 @f(i32 %x) personality ptr @__CxxFrameHandler3 {
entry:
  %a = invoke i32 @work(i32 %x) to label %next unwind label %cleanup
next:
  %b = invoke i32 @work(i32 %a) to label %end unwind label %dispatch
cleanup:
  %pad = cleanuppad within none []
  %c = call i32 @work(i32 1) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %one, label %two] unwind label %outer
one:
  %first = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %first to label %end
two:
  %second = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %second to label %end
outer:
  %last = cleanuppad within none []
  cleanupret from %last unwind to caller
end:
  %r = phi i32 [ %b, %next ], [ 1, %one ], [ 2, %two ]
  ret i32 %r
}
