; Places that have no room for a cast.
; RUN: passmill translate %s --to 14 | FileCheck %s

declare ptr @make()
declare i32 @__gxx_personality_v0(...)
declare i32 @__CxxFrameHandler3(...)
declare swiftcc void @throws(ptr swifterror)
@type = external constant { ptr, ptr }

; CHECK-LABEL: @edge({{.*}} personality i8* bitcast (i32 (...)* @__gxx_personality_v0 to i8*)
; CHECK:       to label %[[BETWEEN:[0-9]+]] unwind
; CHECK:       [[MADE:%[0-9]+]] = bitcast i8* %made to i32*
; CHECK:       phi i32* [ %p, %entry ], [ [[MADE]], %[[BETWEEN]] ]
; CHECK:       catch i8* bitcast ({ i8*, i8* }* @type to i8*)
define i32 @edge(ptr %p, i1 %has) personality ptr @__gxx_personality_v0 {
entry:
  br i1 %has, label %join, label %call
call:
  %made = invoke ptr @make() to label %join unwind label %pad
join:
  %either = phi ptr [ %p, %entry ], [ %made, %call ]
  %value = load i32, ptr %either
  ret i32 %value
pad:
  %caught = landingpad { ptr, i32 } catch ptr @type
  resume { ptr, i32 } %caught
}

; CHECK-LABEL: @funclets(
; CHECK:       %live = phi i8*
; CHECK-NEXT:  catchswitch
define void @funclets() personality ptr @__CxxFrameHandler3 {
entry:
  %slot = alloca i32
  %first = invoke ptr @make() to label %next unwind label %switch
next:
  %second = invoke ptr @make() to label %done unwind label %switch
switch:
  %live = phi ptr [ %slot, %entry ], [ %first, %next ]
  %token = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %token [ptr null, i32 64, ptr null]
  store i32 1, ptr %live
  catchret from %pad to label %done
done:
  ret void
}

; CHECK-LABEL: define i64* @_Z4tailv(
; CHECK-NEXT:  %made = musttail call i8* @make()
; CHECK-NEXT:  [[RESULT:%[0-9]+]] = bitcast i8* %made to i64*
; CHECK-NEXT:  ret i64* [[RESULT]]
define ptr @_Z4tailv() {
  %made = musttail call ptr @make()
  ret ptr %made
}

; CHECK-LABEL: @errors(
; CHECK-NEXT:  alloca swifterror i8*
; CHECK:       call swiftcc void @throws(i8** swifterror %error)
define i64 @errors() {
  %error = alloca swifterror ptr
  %made = call ptr @_Z4tailv()
  store i64 1, ptr %made
  store ptr %made, ptr %error
  call swiftcc void @throws(ptr swifterror %error)
  %thrown = load ptr, ptr %error
  %code = load i64, ptr %thrown
  ret i64 %code
}

; CHECK-LABEL: @jumps(
; CHECK:       indirectbr i8* blockaddress(@jumps, %target)
define void @jumps() {
  indirectbr ptr blockaddress(@jumps, %target), [label %target]
target:
  ret void
}
