//! Resolving the symbols and named metadata of an imported module against the module's own.

use bstr::BStr;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::structs::import_types;
use super::transfer::{Transfer, lost_block_address};
use super::{Imported, prevails};
use crate::map::casts::{cast_constant, fit_body, fit_signature, is_alike, strip_bitcast};
use crate::map::remangle::new_name;
use crate::map::{ConstMap, MapError, inst_ids};
use crate::{
    Const, ConstKind, Linkage, Md, MdNode, Module, Str, Symbol, SymbolData, SymbolKind, Tables,
    Type, VariableData,
};

pub(super) const FLAGS: &str = "llvm.module.flags";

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

/// Adds modules to one module, each in the time of its own size. What takes a walk of the whole
/// module waits for [`finish`](Self::finish), and until then the module may be invalid.
#[derive(Default)]
pub struct Importer {
    /// The address of some symbol may have got another type.
    has_retyped: bool,
    /// The arrays that are to follow each appending variable's own.
    appended: IndexMap<Symbol, Vec<Const>, FxBuildHasher>,
    /// What has been seen in the named metadata of these names.
    listed: IndexMap<Str, FxHashSet<MdNode>, FxBuildHasher>,
    /// The `blockaddress` constants among the first `scanned`, by function.
    labels: IndexMap<Symbol, Vec<Const>, FxBuildHasher>,
    scanned: usize,
}

impl Importer {
    /// Does what [`import`](super::import) does, but leaves the module flags to the caller. It
    /// takes the bodies of `source`.
    ///
    /// # Errors
    ///
    /// As for `import`.
    pub fn add(
        &mut self,
        module: &mut Module,
        source: &mut Module,
        is_meant: &dyn Fn(Symbol) -> bool,
    ) -> Result<Imported, MapError> {
        source.drop_stale_records();
        let types = import_types(&mut module.tables, &source.tables);
        let mut transfer = Transfer::new(&module.tables, &source.tables, types);
        let mut imported = Imported::default();
        let plan = self.resolve(
            module,
            &source.tables,
            &mut transfer,
            is_meant,
            &mut imported,
        )?;
        let mut roots: Vec<MdNode> = Vec::new();
        for &(theirs, ..) in &plan {
            source.for_each_md_node_of(theirs, |node| roots.push(node));
        }
        roots.extend(
            source
                .tables
                .named_metadata
                .iter()
                .flat_map(|it| &it.operands),
        );
        transfer.finish(&mut module.tables, roots);

        for (theirs, ours, action) in plan {
            let tables = &mut module.tables;
            let mut data = transfer.symbol_data(tables, source.tables.symbol(theirs));
            imported
                .defined
                .extend((!source.tables.is_declaration(theirs)).then_some(ours));
            if matches!(action, Action::Append(_)) {
                self.appended
                    .entry(ours)
                    .or_default()
                    .extend(data.constants());
                continue;
            }
            data.value_type = tables.symbol(ours).value_type;
            *tables.symbol_mut(ours) = data;
            if let Some(body) = source.bodies.get_mut(theirs) {
                let mut body = std::mem::replace(body, crate::Body::new(theirs, &[]));
                transfer.body(tables, &mut body);
                fit_body(tables, &mut body, tables.symbol(ours).value_type);
                module.set_body(ours, body);
            }
        }
        for named in &source.tables.named_metadata {
            let nodes = named.operands.iter().map(|&node| transfer.node(node));
            match source.tables.bytes(named.name) == FLAGS.as_bytes() {
                true => imported.flags.extend(nodes),
                false => self.list(&mut module.tables, transfer.string(named.name), nodes),
            }
        }
        for (target, line) in source.tables.header.assembly_lines() {
            module.tables.header.add_assembly(target, line);
        }
        Ok(imported)
    }

    /// Joins the appending arrays, and casts the symbols whose types have changed for their users.
    pub fn finish(mut self, module: &mut Module) {
        let tables = &mut module.tables;
        for (list, arrays) in self.appended {
            self.has_retyped = true;
            append(tables, list, arrays);
        }
        let mut casts = ConstMap::new();
        let count = if self.has_retyped {
            tables.const_count()
        } else {
            0
        };
        for old in (0..count).map(Const::new) {
            let address = strip_bitcast(tables, old);
            let new = tables
                .const_as_symbol(address)
                .map(|it| tables.const_symbol(it));
            if let Some(new) = new.filter(|&new| new != address) {
                casts.insert(old, cast_constant(tables, new, tables.const_type(old)));
            }
        }
        replace_constants(module, &mut casts);
    }

    /// Finds or makes the module's symbol for each of the source's, with its final type. Returns
    /// the pairs for which more is to be done, in the order of the source.
    fn resolve(
        &mut self,
        module: &mut Module,
        source: &Tables,
        transfer: &mut Transfer<'_>,
        is_meant: &dyn Fn(Symbol) -> bool,
        imported: &mut Imported,
    ) -> Result<Vec<(Symbol, Symbol, Action)>, MapError> {
        // All is decided first, since the sizes of one symbol decide for its whole comdat.
        let decide = |theirs| {
            let name = imported_name(&module.tables, source, transfer, theirs);
            let action = decide(&module.tables, source, theirs, &name, is_meant)?;
            Ok((theirs, name, action))
        };
        let mut decided = source
            .symbols()
            .map(decide)
            .collect::<Result<Vec<_>, _>>()?;
        let mut order: Vec<usize> = (0..decided.len()).collect();
        // Local symbols come last, so that they take no name that another needs.
        order.sort_by_key(|&position| source.symbol(decided[position].0).linkage.is_local());
        let mut plan = vec![None; decided.len()];
        for position in order {
            let (theirs, name, action) = &mut decided[position];
            let (theirs, tables) = (*theirs, &mut module.tables);
            // Two intrinsics may have become one, or a displaced symbol may have got this name.
            if let (Action::Add, Some(holder)) = (*action, tables.find_symbol(&name))
                && !source.symbol(theirs).linkage.is_local()
            {
                *action = match tables.symbol(holder).linkage.is_local() {
                    true => Action::Displace(holder),
                    false => Action::Keep(holder),
                };
            }
            if let Action::Keep(ours) | Action::Define(ours) = *action {
                let our_type = tables.symbol(ours).value_type;
                let their_type = transfer.ty(source.symbol(theirs).value_type);
                let is_about_code = tables.signature(our_type).or(tables.signature(their_type));
                if is_about_code.is_some() && !is_alike(tables, our_type, their_type) {
                    imported.mismatched.push(ours);
                }
            }
            if let Action::Define(ours) = *action {
                self.has_retyped = true;
                self.drop_body(module, ours);
            }
            let ours = prepare(
                &mut module.tables,
                transfer,
                source.symbol(theirs),
                name,
                *action,
            )?;
            let is_taken = !matches!(action, Action::Keep(_));
            transfer.resolve(&module.tables, theirs, ours, is_taken);
            plan[position] = is_taken.then_some((theirs, ours, *action));
        }
        Ok(plan.into_iter().flatten().collect())
    }

    /// Removes a body that another replaces. What is left may still have addresses of its blocks.
    fn drop_body(&mut self, module: &mut Module, function: Symbol) {
        if module.remove_body(function).is_none() {
            return;
        }
        let tables = &module.tables;
        let fresh = std::mem::replace(&mut self.scanned, tables.const_count())..self.scanned;
        for constant in fresh.map(Const::new) {
            if let ConstKind::BlockAddress { function, .. } = *tables.const_kind(constant) {
                self.labels.entry(function).or_default().push(constant);
            }
        }
        let mut lost = ConstMap::new();
        for &label in self.labels.get(&function).into_iter().flatten() {
            lost.insert(label, lost_block_address(tables, tables.const_type(label)));
        }
        replace_constants(module, &mut lost);
    }

    /// Adds the nodes that a named list lacks.
    fn list(&mut self, tables: &mut Tables, name: Str, nodes: impl Iterator<Item = MdNode>) {
        let spelling = tables.bytes(name).to_vec();
        let list = tables.named_metadata_mut(spelling);
        let present = (self.listed.entry(name)).or_insert_with(|| list.iter().copied().collect());
        let start = list.len();
        list.extend(nodes.filter(|node| !present.contains(node)));
        present.extend(&list[start..]);
    }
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
    let linkage = source.symbol(theirs).linkage;
    let Some(ours) = tables.find_symbol(name).filter(|_| !linkage.is_local()) else {
        return Ok(Action::Add);
    };
    let is_local = tables.symbol(ours).linkage.is_local();
    Ok(match () {
        () if is_local && !is_meant(ours) => Action::Displace(ours),
        () if source.is_declaration(theirs) => Action::Keep(ours),
        () if is_local => Action::Displace(ours),
        () if !prevails(tables, source, theirs)? => Action::Keep(ours),
        () if linkage == Linkage::Appending && !tables.is_declaration(ours) => Action::Append(ours),
        () => Action::Define(ours),
    })
}

/// Makes or finds the module's symbol, and gives its address its final type.
fn prepare(
    tables: &mut Tables,
    transfer: &Transfer<'_>,
    theirs: &SymbolData,
    name: &[u8],
    action: Action,
) -> Result<Symbol, MapError> {
    let attrs = theirs
        .function()
        .map(|it| transfer.attr_list(tables, it.attrs));
    let fit = |tables: &Tables, ty: Type| fit_signature(tables, ty, attrs.unwrap_or_default());
    let their_type = transfer.ty(theirs.value_type);
    match action {
        Action::Keep(ours) => Ok(ours),
        Action::Add | Action::Displace(_) => {
            let name = tables.intern(name);
            if let Action::Displace(local) = action {
                tables.vacate_name(local);
            }
            // The rest follows when the constants have been made.
            let kind = attrs.map_or(SymbolKind::Variable(VariableData::default()), |_| {
                SymbolKind::Function(Default::default())
            });
            let mut data = SymbolData::new(kind, fit(tables, their_type));
            data.address_space = theirs.address_space;
            Ok(tables.add_symbol(Some(name), data))
        }
        Action::Define(ours) => {
            // Keeping the declared pointees keeps the module's calls direct.
            let declared = tables.symbol(ours).value_type;
            let stays = attrs.is_some() && is_alike(tables, declared, their_type);
            let ty = fit(tables, if stays { declared } else { their_type });
            let data = tables.symbol_mut(ours);
            (data.value_type, data.address_space) = (ty, theirs.address_space);
            Ok(ours)
        }
        Action::Append(ours) => {
            let as_list = |ty: Type| {
                let fields = tables.struct_body(ty).map(|body| &body.fields[..]);
                tables.function_type(Type::VOID, fields.unwrap_or(&[ty]), false)
            };
            let elements =
                [tables.symbol(ours).value_type, their_type].map(|it| tables.member_type(it, 0));
            match elements {
                [Some(a), Some(b)] if is_alike(tables, as_list(a), as_list(b)) => Ok(ours),
                _ => Err(MapError::new(format_args!(
                    "the two arrays `@{}` differ in their elements",
                    BStr::new(name)
                ))),
            }
        }
    }
}

/// Puts the elements of `arrays` behind those of `list`. They may differ in their pointees.
fn append(tables: &mut Tables, list: Symbol, arrays: Vec<Const>) {
    let data = tables.symbol(list);
    let element = tables
        .member_type(data.value_type, 0)
        .unwrap_or(data.value_type);
    let shared = &*tables;
    let members = |whole: Const| (0..).map_while(move |index| shared.const_member(whole, index));
    let elements = data.constants().chain(arrays).flat_map(members);
    let elements: Box<[Const]> = elements
        .map(|it| cast_constant(tables, it, element))
        .collect();
    let ty = tables.array_type(element, elements.len() as u64);
    let joined = match elements.is_empty() {
        true => tables.const_zero(ty),
        false => tables.intern_const(ty, ConstKind::Aggregate(elements)),
    };
    let data = tables.symbol_mut(list);
    data.value_type = ty;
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
