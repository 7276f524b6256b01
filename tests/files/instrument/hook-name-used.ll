; Assembly may call a `static` that is marked as used, so that cannot give way to a hook.
; RUN: not passmill run %s --passes call-hooks 2>&1 | FileCheck %s

; CHECK: a local `@static` of its own, which is marked as used
@llvm.compiler.used = appending global [1 x i8*] [i8* bitcast (void ()* @static to i8*)]

define internal void @static() {
  ret void
}
