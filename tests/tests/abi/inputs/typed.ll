%S = type { i32, %S* }

@head = global %S { i32 1, %S* @head }
@bytes = global i8* bitcast (%S* @head to i8*)

declare i32 @personality(...)
declare void @effect(%S* byval(%S))
declare void @llvm.dbg.value(metadata, metadata, metadata)

define i32 @walk(%S* %s, i1 %c) !dbg !4 {
  %at = getelementptr %S, %S* %s, i64 0, i32 1
  %next = load %S*, %S** %at, align 8
  call void @llvm.dbg.value(metadata %S* %next, metadata !7, metadata !DIExpression()), !dbg !8
  call void @llvm.dbg.value(metadata %S* @head, metadata !7, metadata !DIExpression()), !dbg !8
  %either = select i1 %c, %S* %next, %S* @head
  %raw = bitcast %S* %either to i32*
  %v = load i32, i32* %raw, align 4
  %w = add i32 %v, ptrtoint (%S* @head to i32)
  ret i32 %w
}

define void @funclets() personality i32 (...)* @personality {
  invoke void @effect(%S* byval(%S) @head) to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %clean
handler:
  %pad = catchpad within %switch [i32 1]
  catchret from %pad to label %done
clean:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done:
  callbr void asm "", "i"(i8* blockaddress(@funclets, %end)) to label %last [label %end]
last:
  fence seq_cst
  unreachable
end:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "walk.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "walk", scope: !1, file: !1, line: 3, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !6)
!6 = !{null}
!7 = !DILocalVariable(name: "s", scope: !4, file: !1, line: 4)
!8 = !DILocation(line: 5, column: 7, scope: !4)
