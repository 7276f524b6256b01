; RUN: passmill run %s --passes inline --llvm 11 | FileCheck %s

%pair = type { i64, i32 }
%other = type { i64 }

define i32* @second(%pair* byval(%pair) %copy, %pair* %p) {
  %field = getelementptr %pair, %pair* %p, i32 0, i32 1
  ret i32* %field
}

; With no layout, the size is left to the back end.
; CHECK-LABEL: define i8* @through_a_cast(
; CHECK:         call void @llvm.memcpy.p0i8.p0i8.i64({{.*}}, i64 ptrtoint (%pair* getelementptr (%pair, %pair* null, i32 1) to i64), i1 false)
; CHECK-NEXT:    [[P:%.*]] = bitcast %other* %q to %pair*
; CHECK-NEXT:    %field = getelementptr %pair, %pair* [[P]], i32 0, i32 1
; CHECK-NEXT:    [[R:%.*]] = bitcast i32* %field to i8*
; CHECK:         ret i8* [[R]]
define i8* @through_a_cast(%pair* %p, %other* %q) {
  %r = call i8* bitcast (i32* (%pair*, %pair*)* @second to i8* (%pair*, %other*)*)(%pair* byval(%pair) %p, %other* %q)
  ret i8* %r
}
