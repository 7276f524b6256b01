; The host postpones replacements in a large table. `stir-table` asserts that no question shows it.
; RUN: passmill run %s --passes stir-table,replace-each | FileCheck %s
; CHECK:     @stirred = global [300 x ptr] [ptr @old{{[.0-9]*}}.new, ptr @old
; CHECK-NOT: @old{{[.0-9]*}} =
