//! `!nvvm.annotations`, which says what later LLVMs say with conventions and attributes.

use passmill_ir::schema::{Feature, NamedConvention};
use passmill_ir::{
    AttrData, AttrListData, CallingConv, Md, MdNode, NamedMetadata, Symbol, Tables, Type,
};

use crate::{Place, Report, Route};

/// Each attribute, with the annotation for each of the numbers in its value.
const LIMITS: [(&str, &[&str]); 6] = [
    (
        "nvvm.cluster_dim",
        &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"],
    ),
    ("nvvm.maxclusterrank", &["maxclusterrank"]),
    ("nvvm.maxnreg", &["maxnreg"]),
    ("nvvm.maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
    ("nvvm.minctasm", &["minctasm"]),
    ("nvvm.reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
];

const GRID_CONSTANT: &[u8] = b"nvvm.grid_constant";

/// The version of NVVM IR that NVIDIA's compiler demands, and then that of its debug info.
const NVVM_IR_VERSION: [i64; 4] = [2, 0, 3, 1];

/// Turns what marks and limits each kernel into annotations, where the target goes by those.
pub(super) fn annotate(tables: &mut Tables, route: &Route, report: &mut Report) {
    let mut nodes = Vec::new();
    for symbol in tables.symbols().collect::<Vec<Symbol>>() {
        let Some(mut function) = tables.symbol(symbol).function().cloned() else {
            continue;
        };
        let mut attrs = tables.attr_list(function.attrs).clone();
        let mut facts = Vec::new();
        if !route.has(Feature::KernelAttributes) {
            if function.calling_conv.named() == Some(NamedConvention::PtxKernel) {
                function.calling_conv = CallingConv::C;
                facts.push(("kernel", number(tables, 1)));
            }
            take_limits(tables, &mut attrs, &mut facts);
        }
        if !route.has(Feature::GridConstantAttribute) {
            facts.extend(take_grid_constants(tables, &mut attrs));
        }
        if facts.is_empty() {
            continue;
        }
        report.rewritten(
            "what marks or limits a kernel",
            Place::symbol(tables, symbol),
        );
        let address = Md::Const(tables.const_symbol(symbol));
        let node = |(key, value)| [address, Md::String(tables.intern(key)), value];
        nodes.extend(
            facts
                .into_iter()
                .map(|it| tables.intern_md_tuple(&node(it))),
        );
        function.attrs = tables.intern_attr_list(attrs);
        if let Some(old) = tables.symbol_mut(symbol).function_mut() {
            *old = function;
        }
    }
    append(tables, "nvvm.annotations", nodes);
}

/// Adds `!nvvmir.version` for the LLVM that NVIDIA's compiler reads, which no other tool looks at.
pub(super) fn state_version(tables: &mut Tables, route: &Route, report: &mut Report) {
    if route.has(Feature::NvvmIr) && tables.find_named_metadata("nvvmir.version").is_none() {
        let has_debug_info = tables.find_named_metadata("llvm.dbg.cu").is_some();
        let numbers = &NVVM_IR_VERSION[..if has_debug_info { 4 } else { 2 }];
        let numbers: Vec<Md> = numbers.iter().map(|&it| number(tables, it)).collect();
        let node = tables.intern_md_tuple(&numbers);
        append(tables, "nvvmir.version", vec![node]);
        report.rewritten("the version of NVVM IR", Place::MODULE);
    }
}

fn take_limits(tables: &Tables, attrs: &mut AttrListData, facts: &mut Vec<(&'static str, Md)>) {
    let limits = |attr: &AttrData| {
        let AttrData::String { key, value } = *attr else {
            return None;
        };
        let (_, keys) = LIMITS
            .iter()
            .find(|row| row.0.as_bytes() == tables.bytes(key))?;
        let parts = str::from_utf8(tables.bytes(value)).ok()?.split(',');
        let limit = |(&key, part): (&&'static str, &str)| {
            Some((key, number(tables, part.trim().parse().ok()?)))
        };
        keys.iter()
            .zip(parts)
            .map(limit)
            .collect::<Option<Vec<_>>>()
    };
    attrs.function = tables.filter_attrs(attrs.function, |attr| {
        limits(attr).map(|found| facts.extend(found)).is_none()
    });
}

/// The annotation lists the parameters, from 1.
fn take_grid_constants(tables: &Tables, attrs: &mut AttrListData) -> Option<(&'static str, Md)> {
    let mut positions = Vec::new();
    for (position, set) in (1..).zip(&mut attrs.params) {
        if tables
            .attrs(*set)
            .any(|it| it.name(tables) == GRID_CONSTANT)
        {
            *set = tables.filter_attrs(*set, |it| it.name(tables) != GRID_CONSTANT);
            positions.push(number(tables, position));
        }
    }
    let list = || Md::Node(tables.intern_md_tuple(&positions));
    (!positions.is_empty()).then(|| ("grid_constant", list()))
}

fn number(tables: &Tables, value: i64) -> Md {
    Md::Const(tables.const_int(Type::I32, value))
}

fn append(tables: &mut Tables, name: &str, operands: Vec<MdNode>) {
    let name = tables.intern(name);
    match tables.named_metadata.iter_mut().find(|it| it.name == name) {
        Some(named) => named.operands.extend(operands),
        None if operands.is_empty() => {}
        None => tables.named_metadata.push(NamedMetadata { name, operands }),
    }
}
