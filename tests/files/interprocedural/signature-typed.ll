; RUN: passmill run %s --passes by-reference,result-in-memory --remarks -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
; RUN: FileCheck %s < %t

declare i32 @personality(...)

; CHECK: @llvm.used = {{.*}} (void (i8*, i32*, float, ...)* @local to i8*)
@llvm.used = appending global [1 x i8*] [i8* bitcast (i8 (i32, float, ...)* @local to i8*)]
@pointer = global void (i32)* @escapes

; CHECK:      define internal void @local(i8* [[OUT:%[0-9]+]], i32* [[IN:%[0-9]+]], float inreg %f, ...) {
; CHECK-NEXT:   load i32, i32* [[IN]]
; CHECK:        store i8 %byte, i8* [[OUT]]
; CHECK-NEXT:   ret void
define internal zeroext i8 @local(i32 signext %x, float inreg %f, ...) readnone {
  %byte = trunc i32 %x to i8
  ret i8 %byte
}

; REMARK: used other than in calls
define internal void @escapes(i32 %x) {
  ret void
}

; CHECK-LABEL: define i8 @caller(
; CHECK:         invoke void (i8*, i32*, float, ...) @local(i8* [[SLOT:%[0-9]+]], i32* %{{[0-9]+}}, float inreg {{.*}}, i16 signext 3)
; CHECK:         [[RESULT:%[0-9]+]] = load i8, i8* [[SLOT]]
; CHECK:         phi i8 [ [[RESULT]],
define i8 @caller(i1 %c) personality i32 (...)* @personality {
entry:
  br i1 %c, label %call, label %end
call:
  %r = invoke zeroext i8 (i32, float, ...) @local(i32 signext 1, float inreg 2.0, i16 signext 3)
      to label %end unwind label %pad
end:
  %result = phi i8 [ %r, %call ], [ 0, %entry ]
  ret i8 %result
pad:
  %exception = landingpad i32 cleanup
  resume i32 %exception
}
