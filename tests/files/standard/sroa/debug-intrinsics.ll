; RUN: passmill run %s --passes sroa,simplify-cfg,dce | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @f(
; CHECK-NEXT:  entry:
; CHECK-NEXT:  dbg{{[._]}}value({{.*}}i32 %x, {{.*}}[[PAIR:![0-9]+]], {{.*}}!DIExpression(DW_OP_LLVM_fragment, 0, 32)
; CHECK-NEXT:  dbg{{[._]}}value({{.*}}i32 %x, {{.*}}[[PAIR]], {{.*}}!DIExpression(DW_OP_constu, 3, DW_OP_mul, DW_OP_plus_uconst, 1, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 32)
; CHECK-NEXT:  dbg{{[._]}}value({{.*}}i32 1, {{.*}}[[N:![0-9]+]], {{.*}}!DIExpression()
; CHECK-NEXT:  [[MERGED:%.*]] = select i1 %c, i32 2, i32 1
; CHECK-NEXT:  dbg{{[._]}}value({{.*}}{{poison|undef}}, {{.*}}[[N]],
; CHECK-NEXT:  dbg{{[._]}}value({{.*}}i32 [[MERGED]], {{.*}}[[N]],
; CHECK-NEXT:  ret i32 [[MERGED]]
define i32 @f(i32 %x, i1 %c) !dbg !3 {
entry:
  %pair = alloca [2 x i32]
  %n = alloca i32
  call void @llvm.dbg.declare(metadata [2 x i32]* %pair, metadata !5, metadata !DIExpression()), !dbg !8
  call void @llvm.dbg.declare(metadata i32* %n, metadata !6, metadata !DIExpression()), !dbg !8
  %first = getelementptr [2 x i32], [2 x i32]* %pair, i64 0, i64 0
  %second = getelementptr [2 x i32], [2 x i32]* %pair, i64 0, i64 1
  store i32 %x, i32* %first
  %thrice = mul i32 %x, 3
  %more = add i32 %thrice, 1
  store i32 %more, i32* %second
  %a = load i32, i32* %first
  %b = load i32, i32* %second
  store i32 1, i32* %n
  br i1 %c, label %set, label %join
set:
  store i32 2, i32* %n
  br label %join
join:
  %result = load i32, i32* %n
  ret i32 %result
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DILocalVariable(name: "pair", scope: !3, type: !7)
!6 = !DILocalVariable(name: "n", scope: !3, type: !4)
!7 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!8 = !DILocation(line: 1, scope: !3)
!9 = !DISubroutineType(types: !{})
