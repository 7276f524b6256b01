//! Applying a map of types to a whole module.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::map_constant_operand;
use super::mangle::mangle_type;
use super::remangle::rename_intrinsics;
use super::substitution::{Attributes, Constants, Types, is_idle_cast, is_selector};
use super::{MapError, inst_ids};
use crate::{
    Body, Const, ConstKind, Details, Inst, Md, MdField, MdNode, Module, Symbol, Tables, Type, Value,
};

/// Types, each with the type that replaces it.
pub type TypeMap = FxHashMap<Type, Type>;

/// Constants, each with the one that stands for it in its new type.
pub type LiteralMap = FxHashMap<Const, Const>;

const NO_SUCH_CONSTANT: &str = "a constant cannot have its new type";

/// Replaces types wherever the module stores one, and tells whether there was any to replace.
///
/// All replacements are made at once, and each is taken as it is. Named structs keep their
/// identity and get new bodies. Intrinsics get their new names, declarations that then coincide
/// are merged, and casts that become idle are removed. Every other id stays valid.
///
/// If the dialect has been set to opaque pointers, every typed pointer that `map` does not
/// replace loses its pointee.
///
/// With `parallel`, bodies are mapped on rayon's threads.
///
/// # Errors
///
/// If an instruction or constant is left with a type that its operands cannot give. The module
/// is then partly mapped. Any other fault of the result is for the verifier to find.
pub fn map_types(module: &mut Module, map: &TypeMap, parallel: bool) -> Result<bool, MapError> {
    map_types_with(module, map, &LiteralMap::default(), parallel)
}

/// The integers, floats and strings whose type `map` changes, each with its new type. Their order
/// does not depend on ids. The module need not use them all.
pub fn retyped_literals(tables: &Tables, map: &TypeMap) -> Vec<(Const, Type)> {
    let types = Types::new(tables, map);
    let literal = |constant: Const| {
        let (words, bytes): (&[u64], &[u8]) = match tables.const_kind(constant) {
            ConstKind::Int(word) => (std::slice::from_ref(word), &[]),
            ConstKind::WideInt(words) => (words, &[]),
            ConstKind::Float(words) => (words, &[]),
            ConstKind::Bytes(bytes) => (&[], bytes),
            _ => return None,
        };
        let old = tables.const_type(constant);
        (types.get(old) != old).then(|| {
            let mut spelling = Vec::new();
            mangle_type(tables, old, &mut spelling);
            ((spelling, words, bytes), (constant, types.get(old)))
        })
    };
    let constants = (0..tables.const_count()).map(Const::new);
    let literals: BTreeMap<_, _> = constants.filter_map(literal).collect();
    literals.into_values().collect()
}

/// [`map_types`], in which each of `literals` takes its replacement.
///
/// # Errors
///
/// Also if a replacement does not have the new type of what it replaces.
pub fn map_types_with(
    module: &mut Module,
    map: &TypeMap,
    literals: &LiteralMap,
    parallel: bool,
) -> Result<bool, MapError> {
    let types = Types::new(&module.tables, map);
    let type_of = |constant| module.tables.const_type(constant);
    if (literals.iter()).any(|(&old, &new)| types.get(type_of(old)) != type_of(new)) {
        return Err(MapError::new(
            "the replacement of a constant does not have its new type",
        ));
    }
    let mut changed = map_struct_bodies(&mut module.tables, &types)?;
    let retyped = map_symbol_types(&mut module.tables, &types);
    let merged = rename_intrinsics(module, &retyped, &types);
    changed |= !retyped.is_empty();

    let tables = &mut module.tables;
    let substitution = Substitution {
        constants: Constants::new(tables, &types, &merged, literals),
        attributes: Attributes::new(tables, &types),
        types,
    };
    changed |= substitution.map_symbols(tables)?;
    changed |= substitution.map_metadata(tables)?;

    let bodies = module.bodies.in_order_mut(tables);
    let map_body = |body: &mut Body| substitution.map_body(tables, body);
    // All results are gathered, so that the error is the first in module order.
    let results: Vec<_> = match parallel {
        true => bodies.into_par_iter().map(map_body).collect(),
        false => bodies.into_iter().map(map_body).collect(),
    };
    for result in results {
        changed |= result?;
    }
    Ok(changed)
}

fn map_struct_bodies(tables: &mut Tables, types: &Types) -> Result<bool, MapError> {
    let mut changed = Vec::new();
    for ty in tables.all_named_structs() {
        let Some(mut body) = tables.struct_body(ty).cloned() else {
            continue;
        };
        (body.fields.iter_mut()).for_each(|field| *field = types.get(*field));
        if Some(&body) != tables.struct_body(ty) {
            changed.push((ty, tables.struct_body(ty).cloned()));
            tables.set_struct_body(ty, Some(body));
        }
    }
    let Some(cyclic) = find_cycle(tables, changed.iter().map(|&(ty, _)| ty)) else {
        return Ok(!changed.is_empty());
    };
    // Nothing else expects a struct of infinite size.
    for (ty, body) in changed {
        tables.set_struct_body(ty, body);
    }
    let name = tables
        .struct_name(cyclic)
        .map_or(&[][..], |name| tables.bytes(name));
    let name = bstr::BStr::new(name);
    Err(MapError::new(format_args!(
        "the struct `%{name}` would contain itself"
    )))
}

/// A named struct that holds itself by value, among those that `roots` hold.
fn find_cycle(tables: &Tables, roots: impl Iterator<Item = Type>) -> Option<Type> {
    enum Step {
        Enter(Type),
        Leave,
    }
    let mut steps: Vec<Step> = roots.map(Step::Enter).collect();
    let mut path = Vec::new();
    let mut is_on_path = FxHashMap::default();
    while let Some(step) = steps.pop() {
        match step {
            Step::Leave => is_on_path.extend(path.pop().map(|ty| (ty, false))),
            Step::Enter(ty) => match is_on_path.get(&ty) {
                Some(true) => {
                    let named = path.iter().rfind(|&&ty| tables.struct_name(ty).is_some());
                    return Some(*named.unwrap_or(&ty));
                }
                None if tables.address_space(ty).is_none() => {
                    is_on_path.insert(ty, true);
                    path.push(ty);
                    steps.push(Step::Leave);
                    tables.for_each_inner_type(ty, |inner| steps.push(Step::Enter(inner)));
                }
                _ => {}
            },
        }
    }
    None
}

/// Returns the symbols whose type has changed, each with the type that it had.
fn map_symbol_types(tables: &mut Tables, types: &Types) -> Vec<(Symbol, Type)> {
    let typed = tables
        .symbols()
        .map(|symbol| (symbol, tables.symbol(symbol).value_type));
    let retyped: Vec<_> = typed.filter(|&(_, ty)| types.get(ty) != ty).collect();
    for &(symbol, old) in &retyped {
        tables.symbol_mut(symbol).value_type = types.get(old);
    }
    retyped
}

struct Substitution {
    types: Types,
    constants: Constants,
    attributes: Attributes,
}

impl Substitution {
    fn map_symbols(&self, tables: &mut Tables) -> Result<bool, MapError> {
        let mut changed = false;
        for symbol in tables.symbols().collect::<Vec<_>>() {
            let fault = |message| MapError::new(message).at_symbol(symbol);
            let mut data = tables.symbol(symbol).clone();
            if data.function().is_some() && tables.signature(data.value_type).is_none() {
                return Err(fault("a function must keep a function type"));
            }
            for constant in data.constants_mut() {
                *constant = self
                    .constants
                    .get(*constant)
                    .ok_or_else(|| fault(NO_SUCH_CONSTANT))?;
            }
            if let Some(function) = data.function_mut() {
                function.attrs = self.attributes.list(tables, function.attrs);
            }
            changed |= data != *tables.symbol(symbol);
            *tables.symbol_mut(symbol) = data;
        }
        let map_group = |&(number, set)| (number, self.attributes.set(tables, set));
        let groups = tables.attr_groups().iter().map(map_group).collect();
        tables.set_attr_groups(groups);
        Ok(changed)
    }

    fn map_metadata(&self, tables: &mut Tables) -> Result<bool, MapError> {
        let mut changed = false;
        for node in (0..tables.md_node_count()).map(MdNode::new) {
            let data = tables.md_node(node);
            let changes =
                |operand| matches!(operand, Md::Const(old) if self.constants.get(old) != Some(old));
            if !data.operands().any(changes) {
                continue;
            }
            let map_field = |field: &MdField| match field.value() {
                Md::Const(old) => Some(MdField::new(
                    field.name(),
                    Md::Const(self.constants.get(old)?),
                )),
                _ => Some(*field),
            };
            let fields: Option<Vec<_>> = data.fields().iter().map(map_field).collect();
            let fields = fields.ok_or_else(|| {
                let number = tables
                    .md_node_number(node)
                    .map(|number| format!(" `!{number}`"));
                MapError::new(format_args!(
                    "in the metadata{}, {NO_SUCH_CONSTANT}",
                    number.unwrap_or_default()
                ))
            })?;
            tables.set_md_fields(node, &fields);
            changed = true;
        }
        Ok(changed)
    }

    fn map_body(&self, tables: &Tables, body: &mut Body) -> Result<bool, MapError> {
        let edits = body.edit_count();
        // Whatever changes is checked once its operands have their new types too.
        let mut touched = inst_ids(body);
        touched.retain(|&inst| self.touches(tables, body, inst));
        for arg in body.args() {
            let ty = self.types.get(body.arg_type(arg));
            if ty != body.arg_type(arg) {
                body.set_arg_type(arg, ty);
            }
        }
        let mut details = FxHashMap::default();
        for &inst in &touched {
            let mapped = self.map_inst(tables, body, inst, &mut details);
            mapped.map_err(|error| error.at_inst(body, inst))?;
        }
        let is_idle = |&inst: &Inst| {
            is_idle_cast(body.opcode(inst))
                && body.value_type(tables, body.operands(inst)[0]) == body.inst(inst).ty
        };
        let (idle, kept): (Vec<Inst>, Vec<Inst>) = touched.into_iter().partition(is_idle);
        for inst in kept {
            check_type(tables, body, inst).map_err(|error| error.at_inst(body, inst))?;
        }
        remove_casts(tables, body, &idle);
        Ok(body.edit_count() != edits)
    }

    /// Whether anything in an instruction changes, or the type of an operand.
    fn touches(&self, tables: &Tables, body: &Body, inst: Inst) -> bool {
        let data = body.inst(inst);
        let changes = |ty: Type| self.types.get(ty) != ty;
        let operand_changes = |&operand: &Value| match operand.is_local() {
            true => changes(body.value_type(tables, operand)),
            false => self.map_operand(operand) != Some(operand),
        };
        let attrs_change = || {
            let attrs = tables.details(data.details).attrs;
            self.attributes.list(tables, attrs) != attrs
        };
        changes(data.ty)
            || data.stored_type.is_some_and(changes)
            || body.operands(inst).iter().any(operand_changes)
            || (data.opcode.is_call() && attrs_change())
    }

    fn map_operand(&self, operand: Value) -> Option<Value> {
        let mut exists = true;
        let mapped = map_constant_operand(operand, |old| {
            let new = self.constants.get(old);
            exists = new.is_some();
            new.unwrap_or(old)
        });
        exists.then_some(mapped)
    }

    fn map_inst(
        &self,
        tables: &Tables,
        body: &mut Body,
        inst: Inst,
        known_details: &mut FxHashMap<Details, Details>,
    ) -> Result<(), MapError> {
        let mut data = *body.inst(inst);
        for position in 0..body.operands(inst).len() {
            let old = body.operands(inst)[position];
            let new = self.map_operand(old);
            let stays = |constant| is_selector(tables, data.opcode, position, constant);
            if new != Some(old) && !old.as_const().is_some_and(stays) {
                let new = new.ok_or_else(|| MapError::new(NO_SUCH_CONSTANT))?;
                body.set_operand(inst, position, new);
            }
        }
        data.ty = self.types.get(data.ty);
        data.stored_type = data.stored_type.map(|ty| self.types.get(ty));
        if data.opcode.is_call() {
            data.details = *known_details.entry(data.details).or_insert_with(|| {
                tables.edit_details(data.details, |details| {
                    details.attrs = self.attributes.list(tables, details.attrs);
                })
            });
        }
        if data != *body.inst(inst) {
            *body.inst_mut(inst) = data;
        }
        Ok(())
    }
}

fn check_type(tables: &Tables, body: &Body, inst: Inst) -> Result<(), MapError> {
    let data = body.inst(inst);
    match body.result_type(tables, data, body.operands(inst)) {
        Ok(ty) if ty == data.ty => Ok(()),
        Ok(_) => Err(MapError::new(
            "the operands do not give the result's new type",
        )),
        Err(error) => Err(MapError::new(error)),
    }
}

/// Replaces casts by their operands in one sweep, which is quicker than building use lists.
pub fn remove_casts(tables: &Tables, body: &mut Body, casts: &[Inst]) {
    if casts.is_empty() {
        return;
    }
    let mut pending: FxHashSet<Inst> = casts.iter().copied().collect();
    let mut sources: Vec<Option<Value>> = vec![None; body.inst_slots()];
    let mut chain = Vec::new();
    for &cast in casts {
        let mut source = Value::from(cast);
        while let Some(link) = source.as_inst().filter(|link| pending.remove(link)) {
            // Unreachable code may have a cycle of casts, which then ends at this `undef`.
            sources[link.index()] = Some(tables.const_undef(body.inst(link).ty).into());
            chain.push(link);
            source = body.operands(link)[0];
        }
        let source = (source.as_inst().and_then(|inst| sources[inst.index()])).unwrap_or(source);
        chain
            .drain(..)
            .for_each(|link| sources[link.index()] = Some(source));
    }
    for inst in inst_ids(body) {
        for position in 0..body.operands(inst).len() {
            let operand = body.operands(inst)[position].as_inst();
            if let Some(source) = operand.and_then(|operand| sources[operand.index()]) {
                body.set_operand(inst, position, source);
            }
        }
    }
    casts.iter().for_each(|&cast| body.discard(cast));
}
