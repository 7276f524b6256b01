!0 = !DIFile(filename: "a") ; error: `directory` is missing

!0 = !DIBasicType(name: "a", name: "b") ; error: given twice

!0 = !DILocation(column: 65536, scope: !{}) ; error: from 0 to 65535

!0 = !DICompileUnit(language: DW_LANG_C, file: !{}) ; error: must be `distinct`

!named = !{!0, !1}
!0 = !DIExpression(DW_OP_constu, 6, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 8)
!1 = !DISubrange(lowerBound: !DIExpression(DW_OP_constu, 1), upperBound: 3)
!2 = !DIExpression(DW_OP_nop)

!named = !{!0}
!0 = !DIExpression(DW_OP_nop) ; error: does not allow

!named = !{!0}
!0 = !DIExpression(DW_OP_plus_uconst) ; error: lacks an argument

!named = !{!0}
!0 = !DIExpression(DW_OP_stack_value, DW_OP_deref) ; error: goes on after

!named = !{!0}
!0 = !DIExpression(DW_OP_LLVM_fragment, 0, 8, DW_OP_deref) ; error: goes on after

!named = !{!0}
!0 = !DISubrange(count: 2, upperBound: 3) ; error: both a count

!named = !{!0}
!0 = !DISubrange(upperBound: !{}) ; error: a bound of a subrange

!named = !{!0}
!0 = !DIGenericSubrange(count: 2, lowerBound: 0) ; error: and a stride

!named = !{!0}
!0 = !DICompositeType(tag: DW_TAG_structure_type, rank: 1) ; error: only an array

!named = !{!0}
!0 = !DISubprogram(isDefinition: false, retainedNodes: !{null}) ; error: a list of debug nodes

@g = global i32 0, !dbg !0
!llvm.module.flags = !{!3}
!0 = !DIGlobalVariableExpression(var: !1, expr: !2)
!1 = distinct !DIGlobalVariable(name: "g", type: !DIBasicType(name: "int"))
!2 = !DIExpression(DW_OP_nop) ; strips: does not allow
!3 = !{i32 2, !"Debug Info Version", i32 3}
