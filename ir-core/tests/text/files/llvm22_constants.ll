; Every kind of constant that today's LLVM has.
@g = global [4 x i32] [i32 -2147483648, i32 2147483647, i32 0, i32 poison]
@bits = global { i1, i1, i7, i64 } { i1 true, i1 false, i7 -64, i64 -9223372036854775808 }
@wide = global [4 x i128] [i128 -1, i128 18446744073709551615, i128 -170141183460469231731687303715884105728, i128 0]
@odd_width = global i65 -18446744073709551616
@doubles = global [9 x double] [double 0.000000e+00, double -0.000000e+00, double 3.000000e-01, double 0x3FE6666666666666, double 1.000000e+100, double 4.940660e-324, double 0x7FF0000000000000, double 0x7FF0000000000001, double 0xFFEFFFFFFFFFFFFF]
@floats = global [5 x float] [float 1.500000e+00, float 0x3FB99999A0000000, float 0x36A0000000000000, float 0x7FF4000000000000, float 0xFFF8000020000000]
@others = global { half, bfloat, x86_fp80, fp128, ppc_fp128 } { half 0xH3C00, bfloat 0xR7FC1, x86_fp80 0xK4000C90FDAA22168C235, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@vectors = global { <2 x i8>, <4 x float> } { <2 x i8> <i8 1, i8 undef>, <4 x float> splat (float 2.000000e+00) }
@packed = global <{ ptr, {} }> <{ ptr null, {} zeroinitializer }>
@gep = global ptr getelementptr inbounds nuw inrange(-4, 8) (i8, ptr @g, i64 4)
@gep_nusw = global ptr getelementptr nusw ([4 x i32], ptr @g, i64 0, i64 2)
@cast = global ptr addrspace(1) addrspacecast (ptr inttoptr (i64 8 to ptr) to ptr addrspace(1))
@relative = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr dso_local_equivalent @f to i64), i64 ptrtoaddr (ptr @g to i64)) to i32)
@sum = global i64 xor (i64 add nuw (i64 ptrtoint (ptr no_cfi @f to i64), i64 1), i64 2)
@lane = global i32 extractelement (<2 x i32> bitcast (i64 ptrtoint (ptr @g to i64) to <2 x i32>), i32 1)
@signed = global ptr ptrauth (ptr @f, i32 0, i64 1234, ptr @g)
@labels = global [2 x ptr] [ptr blockaddress(@f, %named), ptr blockaddress(@f, %2)]

define void @f(ptr %0) {
  indirectbr ptr blockaddress(@f, %2), [label %named, label %2]

named:
  ret void

2:
  ret void
}
