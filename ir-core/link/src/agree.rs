//! What a module and a library must agree on before they become one.

use bstr::{BStr, ByteSlice};
use passmill_ir::analysis::{module_flag, used_types};
use passmill_ir::data_layout::DataLayout;
use passmill_ir::map::strip_debug_info;
use passmill_ir::text::Printer;
use passmill_ir::verify::DEBUG_INFO_VERSION;
use passmill_ir::{
    Linkage, Md, Module, SymbolData, SymbolKind, Tables, Type, UnnamedAddr, Visibility,
};

use crate::flags;

/// Gives a module with no target the library's. Refuses a library whose data the module's layout
/// would arrange differently.
pub(crate) fn on_target(
    tables: &mut Tables,
    source: &Module,
    warnings: &mut Vec<String>,
) -> Result<(), String> {
    let stated = |text: &Option<Vec<u8>>| text.clone().filter(|it| !it.is_empty());
    let (ours, theirs) = (&mut tables.header, &source.tables.header);
    match (stated(&ours.triple), stated(&theirs.triple)) {
        (None, triple @ Some(_)) => ours.triple = triple,
        (Some(ours), Some(theirs)) if !is_same_target(&ours, &theirs) => warnings.push(format!(
            "it is for {}, and the module for {}",
            BStr::new(&theirs),
            BStr::new(&ours)
        )),
        _ => {}
    }
    match (stated(&ours.data_layout), stated(&theirs.data_layout)) {
        (None, layout @ Some(_)) => ours.data_layout = layout,
        (Some(ours), Some(theirs)) if ours != theirs => {
            let [ours, theirs] = [ours, theirs].map(DataLayout::parse);
            if let (Ok(ours), Ok(theirs)) = (ours, theirs) {
                compare_layouts(source, &ours, &theirs)?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// Whether two triples differ only in their vendors and in the versions of their systems.
fn is_same_target(ours: &[u8], theirs: &[u8]) -> bool {
    fn essence(triple: &[u8]) -> Vec<&[u8]> {
        let parts = triple.split_str("-").enumerate().filter(|it| it.0 != 1);
        let is_version = |character: char| character.is_ascii_digit() || character == '.';
        let parts = parts.map(|(at, part)| {
            if at == 0 {
                part
            } else {
                part.trim_end_with(is_version)
            }
        });
        parts
            .filter(|part| !matches!(*part, b"" | b"unknown"))
            .collect()
    }
    // NVIDIA's libdevice says `gpulibs`, and is for every system.
    let (ours, theirs) = (essence(ours), essence(theirs));
    ours == theirs || (ours.first() == theirs.first() && theirs.ends_with(&[b"gpulibs"]))
}

fn compare_layouts(source: &Module, ours: &DataLayout, theirs: &DataLayout) -> Result<(), String> {
    if ours.is_big_endian() != theirs.is_big_endian() {
        return Err("its data layout has another byte order than the module's".to_owned());
    }
    let tables = &source.tables;
    let shape = |layout: &DataLayout, ty: Type| {
        let fields = 0..tables.struct_body(ty).map_or(0, |body| body.fields.len());
        let offsets: Vec<_> = fields
            .map(|it| layout.field_offset(tables, ty, it))
            .collect();
        (layout.alloc_size(tables, ty), offsets)
    };
    // Only what is addressed or reserved by its type depends on the layout.
    let bodies = source.bodies.in_order(tables).into_iter();
    let in_code = bodies.flat_map(|body| body.insts().filter_map(|it| body.inst(it).stored_type));
    let in_data = tables
        .symbols()
        .map(|symbol| tables.symbol(symbol).value_type);
    let stored: rustc_hash::FxHashSet<Type> = in_code.chain(in_data).collect();
    let is_stored = |ty: &Type| {
        stored.contains(ty)
            || tables.struct_name(*ty).is_some()
            || tables.address_space(*ty).is_some()
    };
    let mut types = used_types(source, Vec::new(), &|_| true)
        .into_iter()
        .filter(is_stored);
    match types.find(|&ty| shape(ours, ty) != shape(theirs, ty)) {
        None => Ok(()),
        Some(ty) => Err(format!(
            "its data layout arranges `{:.200}` otherwise than the module's",
            Printer::for_module(source).ty(ty)
        )),
    }
}

/// LLVM ignores debug information that lacks today's version. The other side's flag must not make
/// it count.
pub(crate) fn on_debug_info(module: &mut Module, source: &mut Module, warnings: &mut Vec<String>) {
    const KEY: &[u8] = b"Debug Info Version";
    let is_current = |it: &Module| module_flag(&it.tables, KEY) == Some(DEBUG_INFO_VERSION);
    let stale = match (is_current(module), is_current(source)) {
        (true, false) => source,
        (false, true) => module,
        _ => return,
    };
    if stale.tables.find_named_metadata("llvm.dbg.cu").is_some() {
        warnings.push("dropped debug information that states no current version".to_owned());
        strip_debug_info(stale);
    }
    let tables = &mut stale.tables;
    if let (Some(key), Some(flags)) = (
        tables.find_str(KEY),
        tables.find_named_metadata(flags::LIST),
    ) {
        let mut flags = flags.to_vec();
        flags.retain(|&it| tables.md_node(it).operands().nth(1) != Some(Md::String(key)));
        *tables.named_metadata_mut(flags::LIST) = flags;
    }
}

/// Gives each symbol that both have the more careful of their properties, on both sides.
pub(crate) fn on_symbols(tables: &mut Tables, source: &mut Tables) {
    for theirs in source.symbols().collect::<Vec<_>>() {
        let Some(ours) = tables.find_symbol(source.symbol_name_bytes(theirs)) else {
            continue;
        };
        let are_declared = tables.is_declaration(ours) && source.is_declaration(theirs);
        let pair = [tables.symbol_mut(ours), source.symbol_mut(theirs)];
        if pair
            .iter()
            .all(|it| !it.linkage.is_local() && it.linkage != Linkage::Appending)
        {
            merge(pair, are_declared);
        }
    }
}

fn merge(pair: [&mut SymbolData; 2], are_declared: bool) {
    let visibility = [Visibility::Hidden, Visibility::Protected]
        .into_iter()
        .find(|&wanted| pair.iter().any(|it| it.visibility == wanted));
    let unnamed_addr = match pair.each_ref().map(|it| it.unnamed_addr) {
        [Some(UnnamedAddr::Global), other] | [other, Some(UnnamedAddr::Global)] => other,
        [first, second] => first.and(second),
    };
    let all = |holds: fn(&SymbolData) -> bool| pair.iter().all(|it| holds(it));
    let is_constant = all(|it| it.variable().is_some_and(|it| it.is_constant));
    let is_weak = all(|it| it.linkage == Linkage::ExternWeak);
    let common_align =
        all(|it| it.linkage == Linkage::Common).then(|| pair[0].align.max(pair[1].align));
    for data in pair {
        if let Some(visibility) = visibility {
            (data.visibility, data.dll_storage) = (visibility, None);
        }
        data.unnamed_addr = unnamed_addr;
        data.align = common_align.unwrap_or(data.align);
        if are_declared && !is_weak {
            data.linkage = Linkage::External;
        }
        if let (true, SymbolKind::Variable(variable)) = (are_declared, &mut data.kind) {
            variable.is_constant = is_constant;
        }
    }
}
