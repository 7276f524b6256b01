; RUN: not passmill run %s --passes foreach-expand \
; RUN:   --set 'foreach-expand.kernels=[{ name = "pair", signature = ["kernel", "x", "y", "z"] }]' \
; RUN:   2>&1 | FileCheck %s --check-prefix=FEW --implicit-check-not=define
; FEW: kernel `pair`: the signature {{[0-9]+}} does not fit: there is no `i32` parameter for `x`

; RUN: not passmill run %s --passes foreach-expand \
; RUN:   --set 'foreach-expand.kernels=[{ name = "pair", signature = ["kernel", "out", "x"] }]' \
; RUN:   2>&1 | FileCheck %s --check-prefix=MANY --implicit-check-not=define
; MANY: kernel `pair`: the signature {{[0-9]+}} does not fit: it says nothing of parameter 1

; RUN: not passmill run %s --passes foreach-expand \
; RUN:   --set 'foreach-expand.kernels=[{ name = "pair", signature = ["kernel", "in", "x", "y"] }]' \
; RUN:   2>&1 | FileCheck %s --check-prefix=INPUT --implicit-check-not=define
; INPUT: kernel `pair`: the signature {{[0-9]+}} does not fit: there is no parameter for `in`

; RUN: not passmill run %s --passes foreach-expand \
; RUN:   --set 'foreach-expand.kernels=[{ name = "pair", signature = ["kernel", "in", "usr"] }]' \
; RUN:   2>&1 | FileCheck %s --check-prefix=USR --implicit-check-not=define
; USR: kernel `pair`: the signature {{[0-9]+}} does not fit: only an old-style kernel takes `usr`

; RUN: not passmill run %s --passes foreach-expand \
; RUN:   --set 'foreach-expand.kernels=[{ name = "nine", signature = ["kernel", "in", "out"] }]' \
; RUN:   2>&1 | FileCheck %s --check-prefix=OUT --implicit-check-not=define
; OUT: kernel `nine`: the signature {{[0-9]+}} does not fit: there is no pointer parameter for `out`

; RUN: not passmill run %s --passes foreach-expand \
; RUN:   --set 'foreach-expand.kernels=[{ name = "pair", signature = ["kernel", "in"], inputs = [{}] }]' \
; RUN:   2>&1 | FileCheck %s --check-prefix=CELLS --implicit-check-not=define
; CELLS: kernel `pair`: the signature {{[0-9]+}} does not fit: `inputs` describes 1 parameters, and there are 2

; RUN: not passmill run %s --passes foreach-expand --set 'foreach-expand.abi="driver-info"' \
; RUN:   --set 'foreach-expand.kernels=[{ name = "nine", signature = ["kernel", "in"] }]' \
; RUN:   2>&1 | FileCheck %s --check-prefix=NINE --implicit-check-not=define
; NINE: kernel `nine`: it has 9 inputs

; RUN: not passmill run %s --passes foreach-expand \
; RUN:   --set 'foreach-expand.kernels=[{ name = "pair", signature = ["kernal"] }]' \
; RUN:   2>&1 | FileCheck %s --check-prefix=WORD --implicit-check-not=define
; WORD: unknown value `kernal`
; WORD: `kernel`

define i32 @pair(i32 %a, i32 %b) {
  ret i32 %a
}

define void @nine(i8 %a, i8 %b, i8 %c, i8 %d, i8 %e, i8 %f, i8 %g, i8 %h, i8 %i) {
  ret void
}
