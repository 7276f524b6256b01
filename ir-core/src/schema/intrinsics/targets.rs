//! Targets' intrinsics that kept their name while their signature changed. The rows are what
//! `LLVMIntrinsicGetType` of LLVM 8 to 23 shows, but for the scalable vectors of Arm, RISC-V and VE.

use crate::schema::Versions;

/// The first LLVM with the new signature, and names without `llvm.`, in which `*` is any text.
#[rustfmt::skip]
const RESHAPED: &[(u32, &str)] = &[
    (11, "hexagon.V6.pred.* hexagon.V6.*q* hexagon.V6.vgt* hexagon.V6.v*carry* hexagon.V6.vandvrt* \
          hexagon.V6.vmux* hexagon.V6.vswap*"),
    (12, "bpf.btf.type.id* ppc.altivec.vinsb* ppc.altivec.vinsh* ppc.altivec.vinsw* ppc.vsx.xvtlsbb"),
    (14, "amdgcn.image.bvh.intersect.ray* arm.mve.vctp64"),
    (15, "nvvm.match.*.sync.i64* wasm.ref.null.extern wasm.table.fill.externref \
          wasm.table.grow.externref"),
    (16, "x86.avx512bf16.*"),
    (17, "nvvm.abs.bf16* nvvm.neg.bf16* nvvm.f2bf16.* nvvm.ff2bf16x2.* nvvm.fma.*bf16* \
          nvvm.fmax.*bf16* nvvm.fmin.*bf16* riscv.aes32* riscv.sm4ed* riscv.sm4ks*"),
    (18, "s390.vacccq s390.vaccq s390.vacq s390.vaq s390.vgfmag s390.vgfmg s390.vmslg s390.vsbcbiq \
          s390.vsbiq s390.vscbiq s390.vsq s390.vsumqf s390.vsumqg"),
    (19, "amdgcn.fdot2.*.bf16"),
    (20, "amdgcn.s.barrier.init amdgcn.s.barrier.join amdgcn.s.barrier.leave \
          amdgcn.s.barrier.signal.var spv.alloca* x86.mmx.m* x86.mmx.p* x86.sse.cvt*pi* \
          x86.sse.pshuf.w x86.ssse3.*.b x86.ssse3.*.w x86.ssse3.*.d x86.ssse3.*.sw"),
    (21, "dx.dot2* dx.dot3* dx.dot4.f* dx.resource.handlefrombinding* spv.assign.name* \
          spv.resource.handlefrombinding* nvvm.cp.async.bulk.*.to.*cluster \
          nvvm.cp.async.bulk.tensor.g2s.* nvvm.mapa.shared.cluster x86.avx10.mask.vcvt2ps2phx.256 \
          x86.avx10.mask.vcvt*2i*bs256"),
    (22, "amdgcn.make.buffer.rsrc* amdgcn.s.wakeup.barrier *.resource.handlefrom* x86.*.vpdp*"),
    (23, "amdgcn.*.load.monitor.* amdgcn.tensor.* amdgcn.wmma.*.16x16x32.*f16* \
          amdgcn.wmma.f32.16x16x4.f32* dx.wave.ballot* nvvm.tcgen05.*.16x32bx2.x1 \
          nvvm.tcgen05.*.16x64b.x1 nvvm.tcgen05.*.32x32b.x1 spv.alloca* spv.load* spv.store* \
          wasm.ref.*null.extern wasm.ref.*null.func wasm.table.*.externref wasm.table.*.funcref"),
];

/// The first LLVM in which they are overloaded, the suffix that their old signature then got, and
/// their names.
#[rustfmt::skip]
const OVERLOADED: &[(u32, &str, &str)] = &[
    (9, ".i64", "amdgcn.if amdgcn.if.break amdgcn.loop amdgcn.end.cf"),
    (9, ".i64.i64", "amdgcn.else"),
    (12, ".f32", "amdgcn.ds.fadd amdgcn.ds.fmax amdgcn.ds.fmin"),
    (13, ".i64.i64", "ppc.popcntb"),
    (15, ".f64", "ppc.fnmsub"),
    (18, ".i32", "amdgcn.mul.i24 amdgcn.mul.u24"),
    (19, ".i32", "amdgcn.permlane16 amdgcn.permlanex16 amdgcn.permlane64 amdgcn.readfirstlane \
                  amdgcn.readlane amdgcn.writelane spv.const.composite"),
    (21, ".i32", "spv.group.id spv.thread.id spv.thread.id.in.group"),
    (23, ".i32", "amdgcn.permlane.bcast amdgcn.permlane.down amdgcn.permlane.up amdgcn.permlane.xor"),
];

fn matches(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == name,
        Some((start, rest)) => name.strip_prefix(start).is_some_and(|name| {
            (0..=name.len()).any(|skipped| name.get(skipped..).is_some_and(|it| matches(rest, it)))
        }),
    }
}

/// The LLVMs that gave a target's intrinsic, named without `llvm.`, another signature.
pub fn reshapings(name: &[u8]) -> impl Iterator<Item = u32> {
    // No name of a row is that long, and matching takes more than linear time.
    let name = str::from_utf8(&name[..name.len().min(96)]).unwrap_or_default();
    let has_it = move |row: &&(u32, &str)| row.1.split(' ').any(|it| matches(it, name));
    RESHAPED.iter().filter(has_it).map(|row| row.0)
}

/// The name that a target's intrinsic had before it was overloaded, if it has its old signature,
/// and the LLVMs in which it is overloaded. Both names lack `llvm.`.
pub fn without_overloads(name: &[u8]) -> Option<(&[u8], Versions)> {
    OVERLOADED.iter().find_map(|&(llvm, suffix, names)| {
        let plain = name.strip_suffix(suffix.as_bytes())?;
        (names.split(' ').any(|it| it.as_bytes() == plain))
            .then_some((plain, Versions::since(llvm)))
    })
}
