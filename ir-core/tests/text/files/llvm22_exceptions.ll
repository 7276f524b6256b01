; Both kinds of exception handling.
@type_info = external constant ptr

declare i32 @personality(...)

declare i32 @may_throw(i32)

define i32 @itanium() personality ptr @personality {
  %1 = invoke fastcc noundef i32 @may_throw(i32 1) #0 [ "deopt"(i32 0) ]
          to label %2 unwind label %3, !note !0

2:
  ret i32 %1

3:
  %4 = landingpad { ptr, i32 }
          cleanup
          catch ptr @type_info
          filter [1 x ptr] [ptr @type_info]
          filter [0 x ptr] zeroinitializer, !note !0
  resume { ptr, i32 } %4
}

define void @funclets() personality ptr @personality {
entry:
  %0 = invoke i32 @may_throw(i32 1)
          to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind label %cleanup

first:
  %pad = catchpad within %switch [ptr @type_info, i32 0, ptr null]
  %1 = call i32 @may_throw(i32 2) [ "funclet"(token %pad) ]
  catchret from %pad to label %done

second:
  %2 = catchpad within %switch []
  unreachable

cleanup:
  %3 = cleanuppad within none []
  cleanupret from %3 unwind label %outer

outer:
  %4 = catchswitch within none [label %all] unwind to caller

all:
  %5 = catchpad within %4 [ptr null]
  %6 = invoke i32 @may_throw(i32 3) [ "funclet"(token %5) ]
          to label %stuck unwind label %last

stuck:
  unreachable

last:
  %7 = cleanuppad within %5 [i32 1]
  cleanupret from %7 unwind to caller

done:
  ret void
}

attributes #0 = { cold }

!0 = !{}
