; Every instruction but those of exception handling, and every flag.
define i32 @integers(i32 %a, <2 x i32> %"a vector") {
entry:
  %0 = add nuw nsw i32 %a, 1
  %1 = sub nsw i32 %0, %a
  %2 = mul nuw i32 %1, -1
  %3 = udiv exact i32 %2, 2
  %4 = sdiv i32 %3, 2
  %5 = urem i32 %4, 3
  %6 = srem i32 %5, 3
  %7 = shl nuw i32 %6, 1
  %8 = lshr exact i32 %7, 1
  %9 = ashr exact i32 %8, 1
  %10 = and i32 %9, 7
  %11 = or disjoint i32 %10, 8
  %12 = xor i32 %11, -1
  %less = icmp samesign ult <2 x i32> %"a vector", zeroinitializer
  %picked = select <2 x i1> %less, <2 x i32> %"a vector", <2 x i32> splat (i32 1)
  %frozen = freeze i32 %12
  ret i32 %frozen
}

define void @floats(float %x, i32 %n) {
  %1 = fneg fast float %x
  %2 = fadd reassoc nnan ninf nsz arcp contract float %1, 1.000000e+00
  %3 = fsub afn float %2, %x
  %4 = fmul float %3, %x
  %5 = fdiv arcp float %4, %x
  %6 = frem float %5, %x
  %7 = fcmp nnan uno float %6, %x
  %8 = select nsz i1 %7, float %6, float %x
  %9 = fpext contract float %8 to double
  %10 = fptrunc ninf double %9 to half
  %11 = fptoui half %10 to i8
  %12 = fptosi half %10 to i8
  %13 = uitofp nneg i8 %11 to float
  %14 = sitofp i8 %12 to float
  %15 = bitcast float %14 to i32
  %16 = trunc nuw nsw i32 %15 to i8
  %17 = zext nneg i8 %16 to i64
  %18 = sext i8 %16 to i64
  %19 = inttoptr i64 %18 to ptr
  %20 = addrspacecast ptr %19 to ptr addrspace(1)
  %21 = ptrtoint ptr %19 to i64
  %22 = ptrtoaddr ptr %19 to i64
  ret void
}

define void @memory(ptr %p, i64 %n, <2 x i64> %lanes) {
  %one = alloca i32, align 4
  %many = alloca inalloca { i8, [2 x i16] }, i64 %n, align 8, addrspace(5)
  %error = alloca swifterror ptr, align 8
  %field = getelementptr inbounds nuw { i8, [2 x i16] }, ptr %p, i64 0, i32 1, i64 %n
  %pointers = getelementptr nusw i8, ptr %p, <2 x i64> %lanes
  %same = getelementptr i8, ptr %p, !note !0
  %v = load volatile i32, ptr %p, align 4, !range !1, !noundef !0
  %w = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
  store i32 %v, ptr %p, align 1, !nontemporal !2
  store atomic i32 %w, ptr %p unordered, align 4
  fence syncscope("singlethread") seq_cst
  %pair = cmpxchg weak volatile ptr %p, i32 %v, i32 %w acq_rel monotonic, align 4
  %old = atomicrmw volatile usub_sat ptr %p, i32 1 release, align 4
  %max = atomicrmw fmaximum ptr %p, float 1.000000e+00 syncscope("one-as") monotonic, align 4
  %next = va_arg ptr %p, double
  ret void
}

define void @aggregates(<4 x i8> %v, { i8, [2 x i16] } %s) {
  %1 = extractelement <4 x i8> %v, i64 1
  %2 = insertelement <4 x i8> poison, i8 %1, i32 0
  %3 = shufflevector <4 x i8> %2, <4 x i8> %v, <2 x i32> <i32 7, i32 poison>
  %4 = extractvalue { i8, [2 x i16] } %s, 1, 0, !note !0
  %5 = insertvalue { i8, [2 x i16] } %s, i16 %4, 1, 1
  ret void
}

define float @control(i32 %n, i1 %c) {
  switch i32 %n, label %1 [
    i32 0, label %"the end"
    i32 -1, label %cleanup
  ], !prof !3

1:
  %x = phi nnan float [ 0.000000e+00, %0 ], [ %y, %1 ], !note !0
  %y = fadd float %x, %x
  br i1 %c, label %1, label %cleanup

cleanup:
  switch i1 %c, label %cold [
  ]

cold:
  %never = callbr i32 asm sideeffect "", "=r,!i"()
          to label %"the end" [label %dead]

dead:
  unreachable

"the end":
  ret float 0.000000e+00

orphan:
  %nothing = phi i8
  br label %"the end"
}

define i32 @calls(ptr %f, ...) {
  call void asm sideeffect alignstack inteldialect unwind "nop\0A", "~{memory}"() #0
  %1 = tail call fastcc zeroext i8 %f(ptr noundef nonnull align 8 dereferenceable(16) %f, i8 signext 1)
  %2 = notail call fast float null()
  call addrspace(1) void addrspacecast (ptr @calls to ptr addrspace(1))()
  call void undef() #0 [ "deopt"(i32 1, ptr %f), "empty"() ]
  %3 = call i64 @llvm.read_register.i64(metadata !4)
  %4 = call i32 @llvm.umax.i32(i32 1, i32 2)
  %5 = musttail call i32 (ptr, ...) @calls(ptr %f, ...)
  ret i32 %5
}

declare i64 @llvm.read_register.i64(metadata)

attributes #0 = { nounwind }

!0 = !{}
!1 = !{i32 0, i32 2}
!2 = !{i32 1}
!3 = !{!"branch_weights", i32 1, i32 2, i32 3}
!4 = !{!"sp"}
