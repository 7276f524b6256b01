; Debug records, and each kind of field.
@g = global i32 0, !dbg !10

define i32 @f(i32 %a, ptr %p) !dbg !3 {
    #dbg_value(i32 %later, !6, !DIExpression(), !7)
    #dbg_declare(ptr %p, !6, !DIExpression(DW_OP_plus_uconst, 18446744073709551615), !7)
    #dbg_declare_value(ptr %p, !6, !DIExpression(), !7)
  %later = add i32 %a, 1, !dbg !7
    #dbg_value(!DIArgList(i32 %a, i32 7), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !7)
    #dbg_value(i32 poison, !6, !DIExpression(), !7)
    #dbg_value(!12, !6, !DIExpression(), !7)
    #dbg_label(!8, !7)
  store i32 %a, ptr %p, align 4, !dbg !7, !DIAssignID !9
    #dbg_assign(i32 %a, !6, !DIExpression(), !9, ptr %p, !DIExpression(), !7)
  ret i32 %later, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!others = !{!13, !14, !15, !16, !17, !18}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "a \22compiler\22", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "C:\\src", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !1, file: !1, line: 4294967295, type: !4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !12)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "x", scope: !3, type: !5)
!7 = !DILocation(line: 1, column: 2, scope: !3, isImplicitCode: true)
!8 = !DILabel(scope: !3, name: "out", file: !1, line: 3)
!9 = distinct !DIAssignID()
!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(name: "g", scope: null, type: !5, isLocal: false, isDefinition: true)
!12 = !{}
!13 = !DIEnumerator(name: "least", value: -170141183460469231731687303715884105728)
!14 = !DITemplateValueParameter(type: !5, value: i32 -7)
!15 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, value: !"vector")
!16 = !DIMacro(type: DW_MACINFO_define, name: "N", value: "1")
!17 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!12, null, !"text"})
!18 = !DISubrange(count: -1, lowerBound: 0)
