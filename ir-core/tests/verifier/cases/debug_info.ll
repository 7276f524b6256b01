define void @f(i32 %a) !dbg !10 {
  #dbg_value(i32 %a, !30, !DIExpression(), !20)
  call void @g(), !dbg !20
  ret void, !dbg !DILocation(scope: !11, inlinedAt: !20)
}

define void @f() !dbg !10 {
  ret void, !dbg !21 ; strips: another function's
}

define void @f() !dbg !10 {
  ret void, !dbg !DILocation(scope: !10, inlinedAt: !21) ; strips: another function's
}

define void @f() !dbg !10 {
  ret void, !dbg !DILocation(scope: !1) ; strips: do not lead to
}

define void @f() !dbg !10 {
  br label %a
a:
  br label %a, !llvm.loop !40 ; strips: another function's
}
!40 = distinct !{!40, !21}

define void @f() !dbg !10 {
  call void @g() ; strips: needs a debug location
  ret void
}

define void @f(i32 %a) !dbg !10 {
  #dbg_value(i32 %a, !31, !DIExpression(), !20) ; strips: different subprograms
  ret void
}

define void @f(i32 %a) !dbg !10 {
  #dbg_value(i32 %a, !30, !30, !20) ; strips: DIExpression
  ret void
}

; llvm 16
declare void @llvm.dbg.value(metadata, i64, metadata, metadata)
define void @f(i32 %a) !dbg !10 {
  call void @llvm.dbg.value(metadata i32 %a, i64 0, metadata !30, metadata !30), !dbg !20 ; strips: DIExpression
  ret void
}

declare void @llvm.dbg.value(metadata, metadata, metadata)
define void @f(i32 %a) !dbg !10 {
  call void @llvm.dbg.value(metadata i32 %a, metadata !30, metadata !DIExpression()) ; strips: needs a debug location
  ret void
}

; A debug record need not be dominated by its value.
define void @f() !dbg !10 {
  #dbg_value(i32 %a, !30, !DIExpression(), !20)
  %a = add i32 1, 1
  ret void
}

declare !dbg !10 void @f() ; strips: distinct

@v = global i8 0, !dbg !10 ; strips: DIGlobalVariableExpression

define void @f() !dbg !10 {
  ret void
}
define void @h() !dbg !10 { ; strips: shares its DISubprogram
  ret void
}

; shared
define void @g() !dbg !11 {
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!10 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
!11 = distinct !DISubprogram(name: "g", unit: !0, spFlags: DISPFlagDefinition)
!20 = !DILocation(line: 1, scope: !10)
!21 = !DILocation(line: 2, scope: !11)
!30 = !DILocalVariable(name: "a", scope: !10)
!31 = !DILocalVariable(name: "b", scope: !11)
