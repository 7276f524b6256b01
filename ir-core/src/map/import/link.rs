//! Resolving the symbols and named metadata of an imported module against the module's own.

use bstr::BStr;
use rustc_hash::FxHashSet;

use super::Imported;
use super::structs::import_types;
use super::transfer::Transfer;
use crate::map::casts::{cast_constant, fit_body, fit_signature, is_alike};
use crate::map::remangle::new_name;
use crate::map::{ConstMap, MapError, inst_ids};
use crate::{
    Const, ConstKind, Linkage, Md, MdNode, Module, NamedMetadata, Str, Symbol, SymbolData,
    SymbolKind, Tables, Type, VariableData,
};

/// What becomes of a symbol of the source.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    /// It is added.
    Add,
    /// It is added, and takes the name of a local symbol.
    Displace(Symbol),
    /// The module's symbol stands for it.
    Keep(Symbol),
    /// The module's symbol gets its definition.
    Define(Symbol),
    /// Its elements are added to those of the module's array.
    Append(Symbol),
}

pub(super) fn link(
    module: &mut Module,
    mut source: Module,
    is_meant: &dyn Fn(Symbol) -> bool,
) -> Result<Imported, MapError> {
    let symbols: Vec<Symbol> = source.tables.symbols().collect();
    for &symbol in &symbols {
        decide(
            &module.tables,
            &source.tables,
            symbol,
            source.tables.symbol_name_bytes(symbol),
            is_meant,
        )?;
    }
    let is_definition: Vec<bool> = symbols
        .iter()
        .map(|&it| !source.tables.is_declaration(it))
        .collect();
    let types = import_types(&mut module.tables, &source.tables);
    let mut transfer = Transfer::new(&module.tables, &source.tables, types);

    let mut plan = Vec::with_capacity(symbols.len());
    let mut mismatched = Vec::new();
    let mut retyped = ConstMap::new();
    // Local symbols come last, so that they take no name that another needs.
    let mut order: Vec<usize> = (0..symbols.len()).collect();
    order.sort_by_key(|&position| source.tables.symbol(symbols[position]).linkage.is_local());
    for position in order {
        let theirs = symbols[position];
        let name = imported_name(&module.tables, &source.tables, &transfer, theirs);
        let action = decide(&module.tables, &source.tables, theirs, &name, is_meant)?;
        if let Action::Keep(ours) | Action::Define(ours) = action {
            let tables = &module.tables;
            let our_type = tables.symbol(ours).value_type;
            let their_type = transfer.ty(source.tables.symbol(theirs).value_type);
            let is_about_code = tables.signature(our_type).or(tables.signature(their_type));
            if is_about_code.is_some() && !is_alike(tables, our_type, their_type) {
                mismatched.push(ours);
            }
        }
        let ours = prepare(
            &mut module.tables,
            &transfer,
            source.tables.symbol(theirs),
            &name,
            action,
            &mut retyped,
        )?;
        transfer.resolve(theirs, ours);
        plan.push((position, ours, action));
    }
    plan.sort_by_key(|&(position, ..)| position);
    replace_constants(module, &mut retyped);
    transfer.finish(&mut module.tables);

    let mut defined = Vec::new();
    for (position, ours, action) in plan {
        let theirs = symbols[position];
        if matches!(action, Action::Keep(_)) {
            continue;
        }
        let tables = &mut module.tables;
        let mut data = transfer.symbol_data(tables, source.tables.symbol(theirs));
        data.value_type = tables.symbol(ours).value_type;
        if matches!(action, Action::Append(_)) {
            append(tables, ours, &mut data);
        }
        *tables.symbol_mut(ours) = data;
        if let Some(body) = source.bodies.get_mut(theirs) {
            let mut body = std::mem::replace(body, crate::Body::new(theirs, &[]));
            transfer.body(tables, &mut body);
            fit_body(tables, &mut body, tables.symbol(ours).value_type);
            module.set_body(ours, body);
        }
        defined.extend(is_definition[position].then_some(ours));
    }
    for named in &source.tables.named_metadata {
        let nodes = named.operands.iter().map(|&node| transfer.node(node));
        merge_named_metadata(&mut module.tables, transfer.string(named.name), nodes);
    }
    for (target, line) in source.tables.header.assembly_lines() {
        module.tables.header.add_assembly(target, line);
    }
    Ok(Imported {
        defined,
        mismatched,
    })
}

/// A symbol's name, which for an intrinsic follows its types.
fn imported_name(
    tables: &Tables,
    source: &Tables,
    transfer: &Transfer<'_>,
    symbol: Symbol,
) -> Vec<u8> {
    let (name, ty) = (
        source.symbol_name_bytes(symbol),
        source.symbol(symbol).value_type,
    );
    let renamed = name
        .starts_with(b"llvm.")
        .then(|| new_name(name, source, ty, tables, |ty| transfer.ty(ty)));
    renamed.flatten().unwrap_or_else(|| name.to_vec())
}

fn decide(
    tables: &Tables,
    source: &Tables,
    theirs: Symbol,
    name: &[u8],
    is_meant: &dyn Fn(Symbol) -> bool,
) -> Result<Action, MapError> {
    let their_data = source.symbol(theirs);
    let Some(ours) = tables
        .find_symbol(name)
        .filter(|_| !their_data.linkage.is_local())
    else {
        return Ok(Action::Add);
    };
    let our_data = tables.symbol(ours);
    let clash = |cause: &str| {
        Err(MapError::new(format_args!(
            "`@{}` {cause}",
            BStr::new(name)
        )))
    };
    let yields = |linkage: Linkage| !matches!(linkage, Linkage::External | Linkage::Appending);
    let linkages = (our_data.linkage, their_data.linkage);
    Ok(match () {
        () if our_data.linkage.is_local() && !is_meant(ours) => Action::Displace(ours),
        () if source.is_declaration(theirs) => Action::Keep(ours),
        () if our_data.linkage.is_local() => Action::Displace(ours),
        () if std::mem::discriminant(&our_data.kind)
            != std::mem::discriminant(&their_data.kind) =>
        {
            return clash("is of another kind in the module than in the imported IR");
        }
        () if our_data.address_space != their_data.address_space => {
            return clash("is in another address space in the module than in the imported IR");
        }
        () if tables.is_declaration(ours) || linkages.0 == Linkage::AvailableExternally => {
            Action::Define(ours)
        }
        () if linkages == (Linkage::Appending, Linkage::Appending) => Action::Append(ours),
        () if yields(linkages.1) => Action::Keep(ours),
        () if yields(linkages.0) => Action::Define(ours),
        () => return clash("is defined both in the module and in the imported IR"),
    })
}

/// Makes or finds the module's symbol, and gives it its final type. If the type of its address
/// changes, `retyped` gets the cast that its old users need.
fn prepare(
    tables: &mut Tables,
    transfer: &Transfer<'_>,
    theirs: &SymbolData,
    name: &[u8],
    action: Action,
    retyped: &mut ConstMap,
) -> Result<Symbol, MapError> {
    let attrs = theirs
        .function()
        .map(|function| transfer.attr_list(tables, function.attrs));
    let fit = |tables: &Tables, ty: Type| fit_signature(tables, ty, attrs.unwrap_or_default());
    let their_type = transfer.ty(theirs.value_type);
    let (ours, ty) = match action {
        Action::Keep(ours) => return Ok(ours),
        Action::Add | Action::Displace(_) => {
            let name = tables.intern(name);
            if let Action::Displace(local) = action {
                let free = tables.unique_symbol_name(name);
                tables
                    .set_symbol_name(local, Some(free))
                    .expect("the name is free");
            }
            // The rest follows when the constants have been made.
            let kind = attrs.map_or(SymbolKind::Variable(VariableData::default()), |_| {
                SymbolKind::Function(Default::default())
            });
            let mut data = SymbolData::new(kind, fit(tables, their_type));
            data.address_space = theirs.address_space;
            return Ok(tables.add_symbol(Some(name), data));
        }
        Action::Define(ours) => {
            // Keeping the declared pointees keeps the module's calls direct.
            let declared = tables.symbol(ours).value_type;
            let is_alike = is_alike(tables, declared, their_type);
            (
                ours,
                fit(tables, if is_alike { declared } else { their_type }),
            )
        }
        Action::Append(ours) => {
            let mismatch = || {
                MapError::new(format_args!(
                    "the two arrays `@{}` differ in their elements",
                    BStr::new(name)
                ))
            };
            (
                ours,
                joined_type(tables, tables.symbol(ours).value_type, their_type)
                    .ok_or_else(mismatch)?,
            )
        }
    };
    let old = tables.const_symbol(ours);
    tables.symbol_mut(ours).value_type = ty;
    if tables.const_symbol(ours) != old {
        retyped.insert(
            old,
            cast_constant(tables, tables.const_symbol(ours), tables.const_type(old)),
        );
    }
    Ok(ours)
}

/// The type of two arrays as one. Their elements may differ in pointees, or in those of fields.
fn joined_type(tables: &Tables, ours: Type, theirs: Type) -> Option<Type> {
    let element = tables.member_type(ours, 0)?;
    let fields = |ty: Type| {
        let fields = tables
            .struct_body(ty)
            .map_or(std::slice::from_ref(&ty), |body| &body.fields);
        tables.function_type(Type::VOID, fields, false)
    };
    let len = tables
        .member_count(ours)?
        .checked_add(tables.member_count(theirs)?)?;
    let fits = is_alike(
        tables,
        fields(element),
        fields(tables.member_type(theirs, 0)?),
    );
    fits.then(|| tables.array_type(element, len))
}

/// Puts the elements of `ours` in front of those of `data`, which has the joined type.
fn append(tables: &Tables, ours: Symbol, data: &mut SymbolData) {
    let ty = data.value_type;
    let element_type = tables.member_type(ty, 0).unwrap_or(ty);
    let members = |whole: Const| (0..).map_while(move |index| tables.const_member(whole, index));
    let fit = |element: Const| match tables.struct_body(element_type) {
        Some(body) if tables.const_type(element) != element_type => {
            let fields = members(element)
                .zip(&body.fields)
                .map(|(field, &ty)| cast_constant(tables, field, ty));
            tables.intern_const(element_type, ConstKind::Aggregate(fields.collect()))
        }
        _ => cast_constant(tables, element, element_type),
    };
    let arrays = tables.symbol(ours).constants().chain(data.constants());
    let joined = tables.intern_const(
        ty,
        ConstKind::Aggregate(arrays.flat_map(members).map(fit).collect()),
    );
    data.constants_mut()
        .for_each(|initializer| *initializer = joined);
}

fn replace_constants(module: &mut Module, map: &mut ConstMap) {
    if map.is_empty() {
        return;
    }
    let tables = &mut module.tables;
    for symbol in tables.symbols().collect::<Vec<_>>() {
        let mut data = tables.symbol(symbol).clone();
        (data.constants_mut()).for_each(|constant| *constant = map.map(tables, *constant));
        *tables.symbol_mut(symbol) = data;
    }
    for node in (0..tables.md_node_count()).map(MdNode::new) {
        for position in 0..tables.md_node(node).fields().len() {
            if let Md::Const(old) = tables.md_node(node).fields()[position].value()
                && map.map(tables, old) != old
            {
                tables.set_md_operand(node, position, Md::Const(map.map(tables, old)));
            }
        }
    }
    for body in module.bodies.in_order_mut(tables) {
        for inst in inst_ids(body) {
            for position in 0..body.operands(inst).len() {
                let operand = map.map_value(tables, body.operands(inst)[position]);
                body.set_operand(inst, position, operand);
            }
        }
    }
}

/// Adds the nodes that the list lacks. Of two module flags with one key, the module's stays.
fn merge_named_metadata(tables: &mut Tables, name: Str, nodes: impl Iterator<Item = MdNode>) {
    let position = tables
        .named_metadata
        .iter()
        .position(|named| named.name == name);
    let position = position.unwrap_or_else(|| {
        tables.named_metadata.push(NamedMetadata {
            name,
            operands: Vec::new(),
        });
        tables.named_metadata.len() - 1
    });
    let is_flags = tables.bytes(name) == b"llvm.module.flags";
    let key = |node: MdNode| {
        let flag = tables.md_node(node).operands().nth(1).filter(|_| is_flags);
        flag.unwrap_or(Md::Node(node))
    };
    let present: FxHashSet<Md> = tables.named_metadata[position]
        .operands
        .iter()
        .copied()
        .map(key)
        .collect();
    let added: Vec<MdNode> = nodes
        .filter(|&node| !present.contains(&key(node)))
        .collect();
    tables.named_metadata[position].operands.extend(added);
}
