; What would need an instruction or a debug node that the output's LLVM lacks is not built.
; RUN: passmill run %s --passes scev-i8-gep --llvm 9 | FileCheck %s --check-prefixes=CHECK,NINE,SINGLE
; RUN: passmill run %s --passes scev-i8-gep --llvm 10 | FileCheck %s --check-prefixes=CHECK,FREEZE,SINGLE
; RUN: passmill run %s --passes scev-i8-gep --llvm 13 | FileCheck %s --check-prefixes=CHECK,FREEZE,LIST
target datalayout = "e-p:64:64-i64:64-n32:64"
target triple = "riscv64"

; `%p` may be poison as long as the store never runs, so without `freeze` no test may look at it.
; CHECK-LABEL: @unread_base(
; FREEZE:      freeze i32* %p
; NINE-NOT:    {{freeze|icmp ne i32\*}}
; CHECK:       ret void
define void @unread_base(i32* %p, i1 %stores) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %stores, label %store, label %latch
store:
  %slot = getelementptr inbounds i32, i32* %p, i64 %i
  store i32 0, i32* %slot
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; `i` needs both the pointer and its start.
; CHECK-LABEL: @two_values(
; LIST:        dbg.value(metadata !DIArgList(
; SINGLE:      dbg.value(metadata i64 {{undef|poison}},
define void @two_values([3 x i32]* %p) !dbg !3 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.dbg.value(metadata i64 %i, metadata !5, metadata !DIExpression()), !dbg !7
  %slot = getelementptr inbounds [3 x i32], [3 x i32]* %p, i64 %i, i64 0
  store i32 0, i32* %slot
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; `i` is `(j - 100) / -1`.
; CHECK-LABEL: @one_value(
; LIST:        dbg.value(metadata !DIArgList(
; SINGLE:      dbg.value(metadata i64 %j, {{.*}} !DIExpression(DW_OP_constu, 100, DW_OP_minus, DW_OP_constu, 18446744073709551615, DW_OP_mul, DW_OP_stack_value))
define void @one_value(i64* %p) !dbg !8 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ 100, %entry ], [ %j.next, %loop ]
  call void @llvm.dbg.value(metadata i64 %i, metadata !9, metadata !DIExpression()), !dbg !10
  store volatile i64 %j, i64* %p
  %j.next = add i64 %j, -1
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "two_values", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "i", scope: !3, type: !6)
!6 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !3)
!8 = distinct !DISubprogram(name: "one_value", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!9 = !DILocalVariable(name: "i", scope: !8, type: !6)
!10 = !DILocation(line: 2, scope: !8)
