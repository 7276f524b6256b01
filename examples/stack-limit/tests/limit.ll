; RUN: passmill run %s --passes stack-limit --set stack-limit.bytes=100 -o %t 2>&1 | FileCheck %s
; RUN: not passmill run %s --passes stack-limit --set stack-limit.bytes=-1 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REFUSED

; REFUSED: expected a number of bytes

; CHECK-NOT: need 100 bytes
define void @small() {
  %buffer = alloca [100 x i8]
  ret void
}

; CHECK: the stack slots need 104 bytes
define void @large(i32 %n) {
  %words = alloca i32, i32 25
  %one = alloca i32
  %varying = alloca i8, i32 %n
  ret void
}
