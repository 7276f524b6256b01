; RUN: passmill run %s --passes replace-frees | FileCheck %s

; Behind the end, the call would not run when the coroutine is resumed.
; CHECK: call void @hook()
; CHECK-NEXT: call void @llvm.coro.end(
define void @f(ptr %frame) presplitcoroutine {
  %state = call i8 @llvm.coro.suspend(token none, i1 true)
  call void @free(ptr %frame)
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  ret void
}

declare i8 @llvm.coro.suspend(token, i1)
declare void @llvm.coro.end(ptr, i1, token)
declare void @free(ptr)
