; A variable that was in the erased cast is still available.
; RUN: passmill run %s --passes fold-gep-casts | FileCheck %s

; CHECK-LABEL: @f(
; CHECK-NEXT:    call void @llvm.dbg.value(metadata i32* %p, metadata !4,
; CHECK-NEXT:    %q = getelementptr i32, i32* %p, i64 1, !dbg !5
define i32* @f(i32* %p) !dbg !3 {
  %cast = bitcast i32* %p to [4 x i32]*
  call void @llvm.dbg.value(metadata [4 x i32]* %cast, metadata !4, metadata !DIExpression()), !dbg !5
  %q = getelementptr [4 x i32], [4 x i32]* %cast, i64 0, i64 1, !dbg !5
  ret i32* %q
}

declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "array", scope: !3)
!5 = !DILocation(line: 2, scope: !3)
