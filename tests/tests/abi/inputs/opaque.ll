target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%S = type { i32, ptr, [2 x i8] }

$group = comdat any

@count = global i32 0, comdat($group)
@record = internal global %S { i32 1, ptr @count, [2 x i8] c"a\00" }
@table = constant [2 x ptr] [ptr getelementptr (i8, ptr @record, i64 8), ptr blockaddress(@jump, %far)]
@llvm.used = appending global [1 x ptr] [ptr @loop], section "llvm.metadata"
@other = alias i32, ptr @count

declare i32 @personality(...)
declare void @effect(ptr, i32)

define i32 @loop(ptr noundef %p, i32 %n) !dbg !4 {
entry:
  %slot = alloca %S, align 8
    #dbg_declare(ptr %slot, !7, !DIExpression(), !9)
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %at = getelementptr inbounds %S, ptr %p, i32 %i, i32 0
  %v = load i32, ptr %at, align 4, !dbg !9, !note !10
  %next = add nsw i32 %i, %v
    #dbg_value(!DIArgList(i32 %i, i32 %v), !7, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !9)
  store i32 %next, ptr @count, align 4
  call void @effect(ptr @record, i32 %v) [ "deopt"(i32 %i) ], !dbg !9
  %more = icmp slt i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret i32 %next
}

define float @jump_and_catch(ptr %p, <2 x float> %lanes) personality ptr @personality {
  %pair = cmpxchg ptr %p, i32 0, i32 1 acq_rel monotonic, align 4
  %old = extractvalue { i32, i1 } %pair, 0
  %sum = atomicrmw add ptr @other, i32 %old seq_cst, align 4
  invoke void @effect(ptr %p, i32 %sum) to label %fine unwind label %pad
fine:
  %swapped = shufflevector <2 x float> %lanes, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %lane = extractelement <2 x float> %swapped, i32 0
  %twice = fmul fast float %lane, 2.000000e+00
  ret float %twice
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}

define void @jump(i8 %k, ptr %to) {
  switch i8 %k, label %near [ i8 1, label %far ]
near:
  indirectbr ptr %to, [label %far]
far:
  call void asm sideeffect "nop", ""()
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!notes = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "loop.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "loop", scope: !1, file: !1, line: 3, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !6)
!6 = !{null}
!7 = !DILocalVariable(name: "i", scope: !4, file: !1, line: 4, type: !8)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !DILocation(line: 5, column: 7, scope: !4)
!10 = distinct !{!10, ptr @count, !"text"}
