; Typed pointers, debug intrinsics, and the constant expressions that were dropped later.
target datalayout = "e-P1"

%list = type { %list*, void (i8*, ...) addrspace(1)* }

@g = global [2 x i32] zeroinitializer
@table = global { [2 x i8*] } zeroinitializer
@slot = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1)
@quotient = global i64 udiv exact (i64 mul nsw (i64 ptrtoint ([2 x i32]* @g to i64), i64 3), i64 shl (i64 ptrtoint ([2 x i32]* @g to i64), i64 1))
@chosen = global i8 select (i1 icmp ult (i64 ptrtoint ([2 x i32]* @g to i64), i64 8), i8 zext (i1 fcmp oeq (float fneg (float uitofp (i64 ptrtoint ([2 x i32]* @g to i64) to float)), float 1.000000e+00) to i8), i8 2)
@member = global i32 extractvalue ({ i32, i8 } insertvalue ({ i32, i8 } undef, i32 1, 0), 0)
@lanes = global <2 x i8> shufflevector (<1 x i8> insertelement (<1 x i8> undef, i8 1, i32 0), <1 x i8> undef, <2 x i32> zeroinitializer)

@first = alias i32, getelementptr inbounds ([2 x i32], [2 x i32]* @g, i32 0, i32 0)
@again = alias [2 x i32], [2 x i32]* @g

define void @f(%list* nocapture byval(%list) %list, x86_mmx %m, <2 x i8*> %pointers) addrspace(1) #0 {
  %slot = alloca i32, align 4
  call addrspace(1) void @llvm.dbg.declare(metadata i32* %slot, metadata !4, metadata !DIExpression()), !dbg !5
  %field = getelementptr %list, %list* %list, i64 0, i32 1
  %callee = load void (i8*, ...) addrspace(1)*, void (i8*, ...) addrspace(1)** %field, align 8
  %bytes = bitcast i32* %slot to i8*
  call addrspace(1) void (i8*, ...) %callee(i8* %bytes, i32 1)
  %moved = getelementptr i8, <2 x i8*> %pointers, i64 1
  call addrspace(1) void bitcast (void (%list*, x86_mmx, <2 x i8*>) addrspace(1)* @f to void (<2 x i8*>) addrspace(1)*)(<2 x i8*> %moved)
  ret void
}

declare void @llvm.dbg.declare(metadata, metadata, metadata) addrspace(1)

declare void @in_data_space() addrspace(0)

attributes #0 = { argmemonly uwtable }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
