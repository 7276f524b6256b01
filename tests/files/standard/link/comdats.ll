; RUN: passmill link %s %S/comdats.library | FileCheck %s --implicit-check-not=loser

; A comdat stays or goes whole, and follows a local key that gets a suffix.
; CHECK-DAG: @first = linkonce_odr global i8 1, comdat{{$}}
; CHECK-DAG: @size = linkonce_odr global i16 2, comdat{{$}}
; CHECK-DAG: @replaced = external global i8
; CHECK-DAG: @yields.1 = internal global i8 1, comdat{{$}}
; CHECK-DAG: @yields = global ptr @twin.[[N:[0-9]+]]
; CHECK-DAG: @twin.[[N]] = internal global i8 2, comdat{{$}}
$first = comdat any
$size = comdat largest
$yields = comdat any
$twin = comdat any

@first = linkonce_odr global i8 1, comdat
@size = linkonce_odr global i8 1, comdat
@replaced = weak_odr global i8 1, comdat($size)
@yields = internal global i8 1, comdat
@twin = internal global i8 1, comdat
