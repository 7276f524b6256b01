%pair = type { i32, ptr }

@table = global [2 x ptr] [ptr blockaddress(@branches, %second), ptr getelementptr (i8, ptr @text, i64 1)]
@text = private constant [3 x i8] c"ab\00", align 1
@other = alias i8, ptr @text

declare i32 @personality(...)
declare noundef i32 @callee(ptr nonnull, ...) nounwind
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1 immarg)

define i32 @branches(i32 %n, ptr %p, <2 x float> %v) !dbg !3 {
entry:
  %slot = alloca %pair, align 8
  #dbg_declare(ptr %slot, !4, !DIExpression(), !5)
  switch i32 %n, label %first [ i32 1, label %second
                                i32 2, label %exit ], !prof !6
first:
  %i = phi i32 [ 0, %entry ], [ %next, %first ]
  %next = add nsw i32 %i, 1, !dbg !5
  #dbg_value(!DIArgList(i32 %i, i32 %next), !4, !DIExpression(DW_OP_LLVM_arg, 0), !5)
  %field = getelementptr inbounds %pair, ptr %slot, i64 0, i32 1
  %old = cmpxchg ptr %p, i32 %i, i32 %next acq_rel monotonic, align 4
  %done = extractvalue { i32, i1 } %old, 1
  br i1 %done, label %second, label %first
second:
  %mixed = shufflevector <2 x float> %v, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %lane = extractelement <2 x float> %mixed, i32 0
  %whole = fptosi float %lane to i32
  %sum = atomicrmw add ptr %p, i32 %whole seq_cst, align 4
  %target = load ptr, ptr @table, align 8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  indirectbr ptr %target, [label %second, label %exit]
exit:
  %result = phi i32 [ %n, %entry ], [ %sum, %second ]
  ret i32 %result
}

define void @landing(ptr %p) personality ptr @personality {
entry:
  %value = invoke i32 (ptr, ...) @callee(ptr %p, i8 1) [ "deopt"(i32 1) ] to label %next unwind label %pad
next:
  store i32 %value, ptr %p, align 4
  callbr void asm "", "r,!i"(i32 %value) to label %exit [label %exit]
pad:
  %caught = landingpad %pair cleanup catch ptr @text
  resume %pair %caught
exit:
  musttail call void @landing(ptr %p)
  ret void
}

define void @funclets() personality ptr @personality {
entry:
  invoke void @funclets() to label %exit unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null]
  invoke void @funclets() [ "funclet"(token %catch) ] to label %leave unwind label %cleanup
leave:
  catchret from %catch to label %exit
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
exit:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "branches", spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "a", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
!6 = !{!"branch_weights", i32 1, i32 2, i32 3}
