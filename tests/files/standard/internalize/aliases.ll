; An alias is in the comdat of what it points into.
; RUN: passmill run %s --passes internalize --set 'internalize.keep=["kept"]' | FileCheck %s

$hidden = comdat any
$kept = comdat any

; CHECK: @0 = private constant [2 x i32] zeroinitializer{{$}}
; CHECK: @object = weak_odr global [2 x i32] zeroinitializer, comdat($kept)
; CHECK: @hidden = internal alias
; CHECK: @kept = weak_odr alias
@0 = private constant [2 x i32] zeroinitializer, comdat($hidden)
@object = weak_odr global [2 x i32] zeroinitializer, comdat($kept)
@hidden = weak_odr alias i32, getelementptr ([2 x i32], ptr @0, i32 0, i32 1)
@kept = weak_odr alias i32, getelementptr ([2 x i32], ptr @object, i32 0, i32 1)
