; Every top-level entity, and every property of a symbol.
source_filename = "a \22quoted\22 C:\\name.c"
target datalayout = "e-m:e-i64:64-n32:64"
target triple = "x86_64-unknown-linux-gnu"

module asm ".globl f"
module asm "\09.text"

%0 = type { i32, %pair }
%pair = type <{ i8, [2 x <4 x half>] }>
%"odd name" = type {}
%handle = type opaque

$shared = comdat any
$exact = comdat exactmatch
$large = comdat largest
$"no$dups" = comdat nodeduplicate
$same = comdat samesize

@0 = private unnamed_addr constant [6 x i8] c"a\00\\\22\FF\0A", align 1
@1 = internal global %0 zeroinitializer
@shared = linkonce_odr dso_local global %"odd name" zeroinitializer, comdat, align 4294967296
@in_exact = weak_odr hidden local_unnamed_addr global i8 -128, comdat($exact)
@in_large = weak protected global i8 0, comdat($large)
@in_no_dups = linkonce global i8 0, comdat($"no$dups")
@in_same = dllexport global i8 0, comdat($same)
@imported = external dllimport global %handle
@maybe = extern_weak global i32
@zeroed = common global i32 0
@elsewhere = available_externally constant i32 1
@llvm.used = appending global [1 x ptr] [ptr @tls], section "llvm.metadata"
@tls = thread_local global i32 0
@tls_ld = thread_local(localdynamic) global i32 0
@tls_ie = thread_local(initialexec) global i32 0
@tls_le = thread_local(localexec) global i32 0
@device = addrspace(1) externally_initialized global i32 undef, section "s", partition "p", code_model "large", align 8, !type !0, !type !1 #0
@checked = global i32 0, no_sanitize_address, no_sanitize_hwaddress, sanitize_address_dyninit
@tagged = global i32 0, sanitize_memtag
@"caf\C3\A9" = global ptr @1
@"1st" = global ptr @2

@2 = private alias i32, ptr @zeroed_too
@zeroed_too = weak_odr unnamed_addr alias i8, getelementptr (i8, ptr @0, i64 1), partition "p"

@fast = internal ifunc void (), ptr @resolve

define internal ptr @resolve() {
  ret ptr null
}

declare !type !0 extern_weak hidden noundef range(i8 -1, 2) i8 @declared(ptr byval(%pair) align 4, ...) local_unnamed_addr addrspace(2) #1

define weak_odr dso_local cc11 void @everything(ptr noalias sret(%0) initializes((0, 4), (8, 12)) captures(address, ret: provenance) %out, float nofpclass(nan inf) "key"="value" %0) unnamed_addr #2 section ".text.f" partition "p" comdat($shared) align 16 gc "shadow-stack" prefix i32 1 prologue <{ i8 }> <{ i8 -21 }> personality ptr @resolve !custom\20kind !1 {
  ret void
}

declare riscv_vls_cc(128) void @vls()

declare ptr @allocate(i64, i64) #3

declare void @typed(target("spirv.Image", void, i8, 1, 0), <vscale x 2 x ptr addrspace(3)>, i8388608)

attributes #0 = { "bss-section"="b" }
attributes #1 = { nounwind memory(read, argmem: readwrite) }
attributes #2 = { alignstack=16 uwtable(sync) vscale_range(1,16) "no-value" "escaped"="\01" }
attributes #3 = { allockind("alloc,zeroed") allocsize(0,1) }

!named = !{!0, !DIExpression()}
!empty = !{}
!\30dd\20name = !{!4000000000}

!0 = !{i64 0, !"type"}
!1 = !{i64 8, !"other \22type\22"}
!4000000000 = distinct !{!4000000000, null, ptr @tls, { i8 } { i8 1 }}
