//! What the pointers of intrinsics point to, where the rows do not say it.

use crate::schema::Versions;

/// What the pointers of a target's intrinsic point to in the LLVMs with typed pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointee {
    /// An integer of this many bits.
    Int(u32),
    /// What it works on: its result, the first field of that, or else its first vector argument.
    Data,
    /// An element of what it works on.
    Lane,
    /// `x86_mmx`
    Mmx,
}

/// By the start of the name. The first row that fits counts.
const TARGET_POINTEES: &[(&str, Pointee)] = &[
    ("aarch64.sve.ld", Pointee::Lane),
    ("aarch64.sve.st1", Pointee::Lane),
    ("aarch64.sve.st2", Pointee::Lane),
    ("aarch64.sve.st3", Pointee::Lane),
    ("aarch64.sve.st4", Pointee::Lane),
    ("aarch64.sve.stnt1", Pointee::Lane),
    ("amdgcn.atomic.", Pointee::Data),
    ("amdgcn.ds.append", Pointee::Data),
    ("amdgcn.ds.consume", Pointee::Data),
    ("amdgcn.ds.f", Pointee::Data),
    ("amdgcn.ds.ordered.", Pointee::Int(32)),
    ("amdgcn.flat.atomic.", Pointee::Data),
    ("amdgcn.global.atomic.", Pointee::Data),
    ("hexagon.L2.loadw.locked", Pointee::Int(32)),
    ("hexagon.L4.loadd.locked", Pointee::Int(64)),
    ("hexagon.S2.storew.locked", Pointee::Int(32)),
    ("hexagon.S4.stored.locked", Pointee::Int(64)),
    ("hexagon.V6.vL32b.", Pointee::Data),
    ("hexagon.V6.vS32Ub.", Pointee::Data),
    ("hexagon.V6.vS32b.npred.", Pointee::Data),
    ("hexagon.V6.vS32b.nt.npred.", Pointee::Data),
    ("hexagon.V6.vS32b.nt.pred.", Pointee::Data),
    ("hexagon.V6.vS32b.pred.", Pointee::Data),
    ("nvvm.atomic.", Pointee::Data),
    ("nvvm.cp.async.mbarrier.", Pointee::Int(64)),
    ("nvvm.ldg.", Pointee::Data),
    ("nvvm.ldu.", Pointee::Data),
    ("nvvm.mbarrier.", Pointee::Int(64)),
    ("nvvm.texsurf.handle", Pointee::Int(64)),
    ("riscv.vloxseg", Pointee::Lane),
    ("riscv.vlseg", Pointee::Lane),
    ("riscv.vlsseg", Pointee::Lane),
    ("riscv.vluxseg", Pointee::Lane),
    ("riscv.vsoxseg", Pointee::Lane),
    ("riscv.vsseg", Pointee::Lane),
    ("riscv.vssseg", Pointee::Lane),
    ("riscv.vsuxseg", Pointee::Lane),
    ("riscv.vl", Pointee::Data),
    ("riscv.vs", Pointee::Data),
    ("s390.ntstg", Pointee::Int(64)),
    ("wasm.memory.atomic.wait64", Pointee::Int(64)),
    ("wasm.memory.atomic.", Pointee::Int(32)),
    ("x86.mmx.movnt.dq", Pointee::Mmx),
];

/// Each with the argument, and the LLVMs that demand `elementtype` on it.
const ELEMENT_TYPES: &[(&str, usize, Versions)] = &[
    ("aarch64.ldaxr", 0, Versions::since(15)),
    ("aarch64.ldxr", 0, Versions::since(15)),
    ("aarch64.stlxr", 1, Versions::since(15)),
    ("aarch64.stxr", 1, Versions::since(15)),
    ("arm.ldaex", 0, Versions::since(15)),
    ("arm.ldrex", 0, Versions::since(15)),
    ("arm.stlex", 1, Versions::since(15)),
    ("arm.strex", 1, Versions::since(15)),
    ("experimental.gc.statepoint", 2, Versions::since(15)),
    ("preserve.array.access.index", 0, Versions::since(13)),
    ("preserve.struct.access.index", 0, Versions::since(13)),
];

/// What the pointers of a target's intrinsic point to, unless that is `i8`.
pub fn target_pointee(name: &[u8]) -> Option<Pointee> {
    let name = name.strip_prefix(b"llvm.")?;
    let mut rows = TARGET_POINTEES.iter();
    Some(rows.find(|row| name.starts_with(row.0.as_bytes()))?.1)
}

/// The argument whose pointee says what an intrinsic does, and the LLVMs that take that from
/// `elementtype`.
pub fn element_type_argument(name: &[u8]) -> Option<(usize, Versions)> {
    let name = name.strip_prefix(b"llvm.")?;
    let is_named = |base: &str| matches!(name.strip_prefix(base.as_bytes()), Some([] | [b'.', ..]));
    let &(_, position, versions) = ELEMENT_TYPES.iter().find(|row| is_named(row.0))?;
    Some((position, versions))
}
