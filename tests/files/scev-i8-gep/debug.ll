; In the loop, `i` is the pointer's distance from its start over 12. After it, `i` is unavailable.
; RUN: passmill run %s --passes scev-i8-gep | FileCheck %s
; CHECK:      loop:
; CHECK:      #dbg_value(!DIArgList(ptr %sr, ptr %p), !{{[0-9]+}}, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_minus, DW_OP_consts, 12, DW_OP_div, DW_OP_stack_value)
; CHECK:      #dbg_value(!DIArgList(ptr %sr, ptr %p), {{.*}} DW_OP_div, DW_OP_consts, 1, DW_OP_plus, DW_OP_stack_value)
; CHECK:      exit:
; CHECK-NEXT: #dbg_value(i64 {{poison|undef}},
target datalayout = "e-p:64:64-i64:64-n32:64"
target triple = "riscv64"

define void @f(ptr %p) !dbg !3 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
    #dbg_value(i64 %i, !5, !DIExpression(), !7)
  %slot = getelementptr inbounds [3 x i32], ptr %p, i64 %i, !dbg !7
  store i32 0, ptr %slot, !dbg !7
  %next = add i64 %i, 1, !dbg !7
    #dbg_value(i64 %next, !5, !DIExpression(), !7)
  %more = icmp ne i64 %next, 100, !dbg !7
  br i1 %more, label %loop, label %exit, !dbg !7
exit:
    #dbg_value(i64 %next, !5, !DIExpression(), !7)
  ret void, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "i", scope: !3, file: !1, line: 2, type: !6)
!6 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !3)
