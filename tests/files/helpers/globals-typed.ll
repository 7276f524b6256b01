; RUN: passmill run %s --passes add-globals | FileCheck %s

; CHECK-DAG: @llvm.used = appending global [3 x i8*] [i8* addrspacecast ({{.*}}@kept{{.*}}), i8* bitcast (void ()* @first to i8*), i8* bitcast (void ()* @last to i8*)], section "llvm.metadata"
; CHECK-DAG: @llvm.compiler.used = appending global [1 x i8*] [i8* bitcast (void ()* @last to i8*)], section "llvm.metadata"
; CHECK-DAG: @llvm.global_ctors = appending global [2 x { i32, void ()*, i8* }] [{{.*}} { i32 65535, void ()* @setup, i8* null }, {{.*}} { i32 101, void ()* @first, i8* null }]
; CHECK-DAG: @llvm.global_dtors = appending global [1 x { i32, void ()*, i8* }] [{{.*}} { i32 101, void ()* @last, i8* null }]
; CHECK-DAG: @.str = private unnamed_addr constant [6 x i8] c"first\00", align 1

@kept = internal addrspace(1) global i8 0
@llvm.used = appending global [1 x i8*] [i8* addrspacecast (i8 addrspace(1)* @kept to i8*)], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 65535, void ()* @setup, i8* null }]
@llvm.global_dtors = appending global [0 x { i32, void ()*, i8* }] zeroinitializer

define void @setup() {
  ret void
}
