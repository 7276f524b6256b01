target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

define spir_kernel void @increment(ptr addrspace(1) %data, i64 %index) {
entry:
  %element = getelementptr inbounds i32, ptr addrspace(1) %data, i64 %index
  %generic = addrspacecast ptr addrspace(1) %element to ptr addrspace(4)
  %global = call spir_func ptr addrspace(1) @__to_global(ptr addrspace(4) %generic)
  %is_null = icmp eq ptr addrspace(1) %global, null
  br i1 %is_null, label %done, label %update
update:
  %old = load i32, ptr addrspace(1) %global, align 4
  %new = add nsw i32 %old, 1
  store i32 %new, ptr addrspace(1) %global, align 4
  br label %done
done:
  ret void
}

declare spir_func ptr addrspace(1) @__to_global(ptr addrspace(4))
