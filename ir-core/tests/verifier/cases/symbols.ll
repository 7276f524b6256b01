declare internal void @f() ; error: a declaration cannot

define extern_weak void @f() { ; error: a definition cannot
  ret void
}

define common void @f() { ; error: only a variable
  ret void
}

@g = internal hidden global i8 0 ; error: default visibility

@g = appending global i8 0 ; error: only an array

@g = common global i8 1 ; error: with zero

@g = common constant i8 0 ; error: cannot be constant

@g = dllimport global i8 0 ; error: 'dllimport'

$c = comdat any
@g = external global i8, comdat($c) ; error: comdat

@g = global <vscale x 2 x i8> zeroinitializer ; error: cannot have type

@g = global i8 0
@llvm.used = global [1 x ptr] [ptr @g] ; error: 'appending'

@llvm.global_ctors = appending global [1 x ptr] zeroinitializer ; error: cannot have type

@g = external global i8
@a = alias i8, ptr @g ; error: a definition

@a = alias i8, ptr @b ; error: cycle
@b = alias i8, ptr @a

@g = global i8 0
@a = weak alias i8, ptr @g
@b = alias i8, ptr @a ; error: interposable

define void @llvm.mine() { ; error: cannot be defined
  ret void
}

declare token @f() ; error: only an intrinsic

declare spir_kernel i32 @f() ; error: kernel

declare void @f() optnone ; error: needs 'noinline'

declare void @f() noinline alwaysinline ; error: exclude each other

declare void @f(ptr sret(i8), ptr sret(i8)) ; error: only one parameter

declare void @f(i32 nounwind) ; error: 'nounwind' does not apply

declare range(i8 0, 2) i32 @f() ; error: 'range'

%T = type opaque
declare void @f(ptr byval(%T)) ; error: has a size

; llvm 14
declare void @f(i8* byval(i32)) ; error: must point to 'i32'

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"a", i32 1}
!1 = !{i32 1, !"a", i32 2} ; error: twice

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"a"} ; error: a module flag

@f = ifunc void (), ptr undef ; error: must be a function

@g = global ptr @llvm.used ; error: cannot be used
@llvm.used = appending global [1 x ptr] [ptr @g]
@newer = global ptr getelementptr nuw (i8, ptr @g, i64 1)
