; RUN: passmill run %s --passes inline | FileCheck %s

define i32 @leaf(i32 %x) !dbg !4 {
    #dbg_value(i32 %x, !7, !DIExpression(), !8)
  %y = add i32 %x, 1, !dbg !8
  ret i32 %y, !dbg !8
}

define i32 @middle(i32 %x) !dbg !5 {
  %y = call i32 @leaf(i32 %x), !dbg !9
  ret i32 %y, !dbg !9
}

; CHECK-LABEL: define i32 @top(
; CHECK-NEXT:    #dbg_value(i32 5, !7, !DIExpression(), [[LEAF:![0-9]+]])
; CHECK-NEXT:    add i32 5, 1, !dbg [[LEAF]]
define i32 @top() !dbg !6 {
  %y = call i32 @middle(i32 5), !dbg !10
  ret i32 %y, !dbg !10
}

; CHECK:       define i32 @without(
; CHECK-NEXT:    add i32 6, 1{{$}}
define i32 @without() {
  %y = call i32 @middle(i32 6)
  ret i32 %y
}

define void @empty(i32 %x) !dbg !11 {
    #dbg_value(i32 %x, !12, !DIExpression(), !13)
  ret void
}

; CHECK:       define void @stays_empty(
; CHECK-NEXT:    ret void
define void @stays_empty() !dbg !14 {
  call void @empty(i32 1), !dbg !15
  ret void
}

; CHECK:      [[LEAF]] = !DILocation(line: 1, scope: !4, inlinedAt: [[MIDDLE:![0-9]+]])
; CHECK-NEXT: [[MIDDLE]] = distinct !DILocation(line: 2, scope: !5, inlinedAt: [[TOP:![0-9]+]])
; CHECK-NEXT: [[TOP]] = distinct !DILocation(line: 3, scope: !6)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "leaf", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "middle", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DISubprogram(name: "top", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocalVariable(name: "x", arg: 1, scope: !4, file: !1)
!8 = !DILocation(line: 1, scope: !4)
!9 = !DILocation(line: 2, scope: !5)
!10 = !DILocation(line: 3, scope: !6)
!11 = distinct !DISubprogram(name: "empty", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!12 = !DILocalVariable(name: "x", arg: 1, scope: !11, file: !1)
!13 = !DILocation(line: 4, scope: !11)
!14 = distinct !DISubprogram(name: "stays_empty", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!15 = !DILocation(line: 5, scope: !14)
