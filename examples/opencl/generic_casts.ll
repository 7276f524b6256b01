; ModuleID = 'generic_casts.cl'
source_filename = "generic_casts.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@k_local_array.tile = internal addrspace(3) global [16 x i32] undef, align 4

; Function Attrs: noinline norecurse nounwind
define dso_local spir_func i32 @fold_only_global(ptr addrspace(4) noundef %p) local_unnamed_addr #0 {
entry:
  %0 = tail call spir_func ptr addrspace(1) @__to_global(ptr addrspace(4) %p) #7
  %tobool.not = icmp eq ptr addrspace(1) %0, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %tobool.not, label %cond.end, label %cond.true

cond.true:                                        ; preds = %entry
  %1 = load i32, ptr addrspace(1) %0, align 4, !tbaa !4
  br label %cond.end

cond.end:                                         ; preds = %entry, %cond.true
  %cond = phi i32 [ %1, %cond.true ], [ -1, %entry ]
  ret i32 %cond
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare dso_local spir_func ptr addrspace(1) @__to_global(ptr addrspace(4)) local_unnamed_addr

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @k_global(ptr addrspace(1) noundef align 4 %in, ptr addrspace(1) noundef writeonly align 4 captures(none) %out) local_unnamed_addr #2 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
entry:
  %call.i = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #8
  %add.ptr.i = getelementptr inbounds nuw i32, ptr addrspace(1) %in, i64 %call.i
  %add.ptr.ascast.i = addrspacecast ptr addrspace(1) %add.ptr.i to ptr addrspace(4)
  %call1.i = tail call spir_func i32 @fold_only_global(ptr addrspace(4) noundef %add.ptr.ascast.i) #7
  %arrayidx.i = getelementptr inbounds nuw i32, ptr addrspace(1) %out, i64 %call.i
  store i32 %call1.i, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !4
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_k_global(ptr addrspace(1) noundef align 4 %in, ptr addrspace(1) noundef writeonly align 4 captures(none) %out) local_unnamed_addr #3 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
entry:
  %call = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #8
  %add.ptr = getelementptr inbounds nuw i32, ptr addrspace(1) %in, i64 %call
  %add.ptr.ascast = addrspacecast ptr addrspace(1) %add.ptr to ptr addrspace(4)
  %call1 = tail call spir_func i32 @fold_only_global(ptr addrspace(4) noundef %add.ptr.ascast) #7
  %arrayidx = getelementptr inbounds nuw i32, ptr addrspace(1) %out, i64 %call
  store i32 %call1, ptr addrspace(1) %arrayidx, align 4, !tbaa !4
  ret void
}

; Function Attrs: noinline norecurse nounwind
define dso_local spir_func i32 @keep_local_array(ptr addrspace(4) noundef %p) local_unnamed_addr #0 {
entry:
  %0 = tail call spir_func ptr addrspace(1) @__to_global(ptr addrspace(4) %p) #7
  %tobool.not = icmp eq ptr addrspace(1) %0, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %tobool.not, label %cond.end, label %cond.true

cond.true:                                        ; preds = %entry
  %1 = load i32, ptr addrspace(1) %0, align 4, !tbaa !4
  br label %cond.end

cond.end:                                         ; preds = %entry, %cond.true
  %cond = phi i32 [ %1, %cond.true ], [ -1, %entry ]
  ret i32 %cond
}

; Function Attrs: norecurse nounwind
define dso_local spir_kernel void @k_local_array(ptr addrspace(1) noundef align 4 %out) local_unnamed_addr #4 !kernel_arg_addr_space !12 !kernel_arg_access_qual !13 !kernel_arg_type !14 !kernel_arg_base_type !14 !kernel_arg_type_qual !15 {
entry:
  %arrayidx.i = getelementptr inbounds nuw i8, ptr addrspace(1) %out, i64 4
  %0 = load i32, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !4
  store i32 %0, ptr addrspace(3) @k_local_array.tile, align 4, !tbaa !4
  %call.i = tail call spir_func i32 @keep_local_array(ptr addrspace(4) noundef addrspacecast (ptr addrspace(3) @k_local_array.tile to ptr addrspace(4))) #7
  %1 = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %call1.i = tail call spir_func i32 @keep_local_array(ptr addrspace(4) noundef %1) #7
  %add.i = add nsw i32 %call1.i, %call.i
  store i32 %add.i, ptr addrspace(1) %out, align 4, !tbaa !4
  ret void
}

; Function Attrs: alwaysinline norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_k_local_array(ptr addrspace(1) noundef align 4 %out) local_unnamed_addr #5 !kernel_arg_addr_space !12 !kernel_arg_access_qual !13 !kernel_arg_type !14 !kernel_arg_base_type !14 !kernel_arg_type_qual !15 {
entry:
  %arrayidx = getelementptr inbounds nuw i8, ptr addrspace(1) %out, i64 4
  %0 = load i32, ptr addrspace(1) %arrayidx, align 4, !tbaa !4
  store i32 %0, ptr addrspace(3) @k_local_array.tile, align 4, !tbaa !4
  %call = tail call spir_func i32 @keep_local_array(ptr addrspace(4) noundef addrspacecast (ptr addrspace(3) @k_local_array.tile to ptr addrspace(4))) #7
  %1 = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %call1 = tail call spir_func i32 @keep_local_array(ptr addrspace(4) noundef %1) #7
  %add = add nsw i32 %call1, %call
  store i32 %add, ptr addrspace(1) %out, align 4, !tbaa !4
  ret void
}

; Function Attrs: noinline norecurse nounwind
define dso_local spir_func i32 @keep_private(ptr addrspace(4) noundef %p) local_unnamed_addr #0 {
entry:
  %0 = tail call spir_func ptr addrspace(1) @__to_global(ptr addrspace(4) %p) #7
  %tobool.not = icmp eq ptr addrspace(1) %0, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %tobool.not, label %cond.end, label %cond.true

cond.true:                                        ; preds = %entry
  %1 = load i32, ptr addrspace(1) %0, align 4, !tbaa !4
  br label %cond.end

cond.end:                                         ; preds = %entry, %cond.true
  %cond = phi i32 [ %1, %cond.true ], [ -1, %entry ]
  ret i32 %cond
}

; Function Attrs: norecurse nounwind
define dso_local spir_kernel void @k_private(ptr addrspace(1) noundef align 4 %out) local_unnamed_addr #4 !kernel_arg_addr_space !12 !kernel_arg_access_qual !13 !kernel_arg_type !14 !kernel_arg_base_type !14 !kernel_arg_type_qual !15 {
entry:
  %slot.i = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr nonnull %slot.i) #7
  %arrayidx.i = getelementptr inbounds nuw i8, ptr addrspace(1) %out, i64 4
  %0 = load i32, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !4
  store i32 %0, ptr %slot.i, align 4, !tbaa !4
  %slot.ascast.i = addrspacecast ptr %slot.i to ptr addrspace(4)
  %call.i = call spir_func i32 @keep_private(ptr addrspace(4) noundef %slot.ascast.i) #7
  %1 = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %call1.i = call spir_func i32 @keep_private(ptr addrspace(4) noundef %1) #7
  %add.i = add nsw i32 %call1.i, %call.i
  store i32 %add.i, ptr addrspace(1) %out, align 4, !tbaa !4
  call void @llvm.lifetime.end.p0(ptr nonnull %slot.i) #7
  ret void
}

; Function Attrs: alwaysinline norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_k_private(ptr addrspace(1) noundef align 4 %out) local_unnamed_addr #5 !kernel_arg_addr_space !12 !kernel_arg_access_qual !13 !kernel_arg_type !14 !kernel_arg_base_type !14 !kernel_arg_type_qual !15 {
entry:
  %slot = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr nonnull %slot) #7
  %arrayidx = getelementptr inbounds nuw i8, ptr addrspace(1) %out, i64 4
  %0 = load i32, ptr addrspace(1) %arrayidx, align 4, !tbaa !4
  store i32 %0, ptr %slot, align 4, !tbaa !4
  %slot.ascast = addrspacecast ptr %slot to ptr addrspace(4)
  %call = call spir_func i32 @keep_private(ptr addrspace(4) noundef %slot.ascast) #7
  %1 = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %call1 = call spir_func i32 @keep_private(ptr addrspace(4) noundef %1) #7
  %add = add nsw i32 %call1, %call
  store i32 %add, ptr addrspace(1) %out, align 4, !tbaa !4
  call void @llvm.lifetime.end.p0(ptr nonnull %slot) #7
  ret void
}

; Function Attrs: noinline norecurse nounwind
define dso_local spir_func i32 @keep_shared(ptr addrspace(4) noundef %p) local_unnamed_addr #0 {
entry:
  %0 = tail call spir_func ptr addrspace(1) @__to_global(ptr addrspace(4) %p) #7
  %tobool.not = icmp eq ptr addrspace(1) %0, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %tobool.not, label %cond.end, label %cond.true

cond.true:                                        ; preds = %entry
  %1 = load i32, ptr addrspace(1) %0, align 4, !tbaa !4
  br label %cond.end

cond.end:                                         ; preds = %entry, %cond.true
  %cond = phi i32 [ %1, %cond.true ], [ -1, %entry ]
  ret i32 %cond
}

; Function Attrs: norecurse nounwind
define dso_local spir_kernel void @k_shared_a(ptr addrspace(1) noundef align 4 %out) local_unnamed_addr #4 !kernel_arg_addr_space !12 !kernel_arg_access_qual !13 !kernel_arg_type !14 !kernel_arg_base_type !14 !kernel_arg_type_qual !15 {
entry:
  %add.ptr.i = getelementptr inbounds nuw i8, ptr addrspace(1) %out, i64 4
  %add.ptr.ascast.i = addrspacecast ptr addrspace(1) %add.ptr.i to ptr addrspace(4)
  %call.i = tail call spir_func i32 @keep_shared(ptr addrspace(4) noundef %add.ptr.ascast.i) #7
  store i32 %call.i, ptr addrspace(1) %out, align 4, !tbaa !4
  ret void
}

; Function Attrs: alwaysinline norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_k_shared_a(ptr addrspace(1) noundef align 4 %out) local_unnamed_addr #5 !kernel_arg_addr_space !12 !kernel_arg_access_qual !13 !kernel_arg_type !14 !kernel_arg_base_type !14 !kernel_arg_type_qual !15 {
entry:
  %add.ptr = getelementptr inbounds nuw i8, ptr addrspace(1) %out, i64 4
  %add.ptr.ascast = addrspacecast ptr addrspace(1) %add.ptr to ptr addrspace(4)
  %call = tail call spir_func i32 @keep_shared(ptr addrspace(4) noundef %add.ptr.ascast) #7
  store i32 %call, ptr addrspace(1) %out, align 4, !tbaa !4
  ret void
}

; Function Attrs: norecurse nounwind
define dso_local spir_kernel void @k_shared_b(ptr addrspace(1) noundef writeonly align 4 captures(none) initializes((0, 4)) %out, ptr addrspace(3) noundef align 4 %scratch) local_unnamed_addr #4 !kernel_arg_addr_space !16 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
entry:
  %0 = addrspacecast ptr addrspace(3) %scratch to ptr addrspace(4)
  %call.i = tail call spir_func i32 @keep_shared(ptr addrspace(4) noundef %0) #7
  store i32 %call.i, ptr addrspace(1) %out, align 4, !tbaa !4
  ret void
}

; Function Attrs: alwaysinline norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_k_shared_b(ptr addrspace(1) noundef writeonly align 4 captures(none) initializes((0, 4)) %out, ptr addrspace(3) noundef align 4 %scratch) local_unnamed_addr #5 !kernel_arg_addr_space !16 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
entry:
  %0 = addrspacecast ptr addrspace(3) %scratch to ptr addrspace(4)
  %call = tail call spir_func i32 @keep_shared(ptr addrspace(4) noundef %0) #7
  store i32 %call, ptr addrspace(1) %out, align 4, !tbaa !4
  ret void
}

; Function Attrs: noinline norecurse nounwind
define dso_local spir_func i32 @keep_unreached(ptr addrspace(4) noundef %p) local_unnamed_addr #0 {
entry:
  %0 = tail call spir_func ptr addrspace(1) @__to_global(ptr addrspace(4) %p) #7
  %tobool.not = icmp eq ptr addrspace(1) %0, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %tobool.not, label %cond.end, label %cond.true

cond.true:                                        ; preds = %entry
  %1 = load i32, ptr addrspace(1) %0, align 4, !tbaa !4
  br label %cond.end

cond.end:                                         ; preds = %entry, %cond.true
  %cond = phi i32 [ %1, %cond.true ], [ -1, %entry ]
  ret i32 %cond
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #6

attributes #0 = { noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #3 = { alwaysinline convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #4 = { norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #5 = { alwaysinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #6 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #7 = { nounwind }
attributes #8 = { convergent nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{i32 1, i32 1}
!9 = !{!"none", !"none"}
!10 = !{!"int*", !"int*"}
!11 = !{!"", !""}
!12 = !{i32 1}
!13 = !{!"none"}
!14 = !{!"int*"}
!15 = !{!""}
!16 = !{i32 1, i32 3}
