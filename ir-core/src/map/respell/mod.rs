//! Respelling intrinsics that were renamed or changed their signature, for the module's LLVM.

mod form;

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MapError, intrinsic_name};
use crate::schema::intrinsics;
use crate::{AttrList, Body, Inst, Module, Str, Symbol, Tables, Type, threads};
use form::{Conversion, Form};

/// With fewer edited functions than this, waking threads costs more than it saves.
const PARALLEL_FUNCTIONS: usize = 64;

/// The name that the module's LLVM gives the intrinsic that any LLVM calls `base` when it is
/// overloaded on `types`.
pub fn own_intrinsic_name(tables: &Tables, base: &[u8], types: &[Type]) -> Vec<u8> {
    let rows = intrinsics::forms(base.strip_prefix(b"llvm.").unwrap_or_default());
    let mut changed = rows
        .iter()
        .rev()
        .filter(|row| row.history().nth(1).is_some());
    let conversion = changed.find_map(|row| {
        let function_type = row.function_type(tables, types)?;
        Form { row, function_type }.conversion_for(tables)
    });
    conversion.map_or_else(|| intrinsic_name(tables, base, types), |it| it.name)
}

/// Whether [respelling](DeclaredIntrinsics::respell) can give a declaration a form that the module's
/// LLVM knows.
pub fn has_own_form(tables: &Tables, name: &[u8], function_type: Type) -> bool {
    let form = Form::of(tables, name, function_type);
    form.is_some_and(|form| form.conversion_for(tables).is_some())
}

/// The intrinsics with several forms that a module declares before it is edited. The module
/// keeps those forms.
pub struct DeclaredIntrinsics {
    declared: Vec<(Symbol, Str, Form)>,
    /// The names that other LLVMs give them, each with the module's name.
    synonyms: OnceLock<FxHashMap<Vec<u8>, Str>>,
}

impl DeclaredIntrinsics {
    /// Those that it declares now.
    pub fn of(tables: &Tables) -> Self {
        Self {
            declared: declarations(tables).collect(),
            synonyms: OnceLock::new(),
        }
    }

    /// None, so that all are respelled.
    pub fn none() -> Self {
        Self {
            declared: Vec::new(),
            synonyms: OnceLock::new(),
        }
    }

    /// The name of the declaration that another LLVM has as `name`, with the same type.
    pub fn own_name(&self, tables: &Tables, name: &[u8]) -> Option<Str> {
        name.strip_prefix(b"llvm.")?;
        let synonyms = self.synonyms.get_or_init(|| {
            let synonyms = self.declared.iter().flat_map(|&(_, name, form)| {
                let conversions = form.conversions(tables);
                let alike = conversions.filter(move |it| it.to.function_type == form.function_type);
                alike.map(move |conversion| (conversion.name, name))
            });
            synonyms.collect()
        });
        synonyms.get(name).copied()
    }

    /// Respells the declarations that were added since, and the calls in `edited`, which has
    /// every function that was edited.
    ///
    /// What the module's LLVM has no form for stays as it is, for the verifier to refuse.
    pub fn respell(&self, module: &mut Module, edited: &[Symbol]) -> Result<(), MapError> {
        let declared = self.declared.iter();
        let spellings: FxHashSet<_> = (declared
            .clone()
            .map(|&(_, name, form)| (name, form.function_type)))
        .collect();
        // A pass may have changed the types of one.
        let symbols: FxHashSet<_> = declared
            .map(|&(symbol, _, form)| (symbol, form.row.newest()))
            .collect();
        let mut callees = FxHashMap::default();
        let mut added = Vec::new();
        for (symbol, name, form) in declarations(&module.tables) {
            callees.insert(symbol, (name, None));
            if !spellings.contains(&(name, form.function_type))
                && !symbols.contains(&(symbol, form.row.newest()))
            {
                added.push((symbol, name, form));
            }
        }
        if callees.is_empty() {
            return Ok(());
        }

        let Module { tables, bodies, .. } = module;
        // The name of one may be the name that another needs.
        for &(symbol, ..) in &added {
            tables
                .set_symbol_name(symbol, None)
                .expect("any symbol can be nameless");
        }
        let mut replaced = Vec::new();
        for (symbol, name, form) in added {
            let conversion = form.conversion_for(tables);
            let new = conversion.and_then(|it| Some((declare(tables, symbol, &it)?, it)));
            match new {
                Some((new, conversion)) if new != symbol => {
                    callees.insert(symbol, (name, Some((new, conversion))));
                    replaced.push(symbol);
                }
                Some(_) => {}
                None => restore_name(tables, symbol, name),
            }
        }

        let addresses: Vec<_> = callees.keys().map(|&it| tables.const_symbol(it)).collect();
        let needs_work = |&&function: &&Symbol| {
            let is_due = |body: &Body, call: Inst| {
                let callee = body.called_symbol(tables, call)?;
                let (_, replacement) = callees.get(&callee)?;
                let declared = tables.symbol(callee).value_type;
                (replacement.is_some() || type_as_called(tables, body, call, callee) != declared)
                    .then_some(())
            };
            bodies.get(function).is_some_and(|body| {
                let is_due = |call| is_due(body, call).is_some();
                match body.has_use_lists() && addresses.len() < body.inst_slots() {
                    true => (addresses.iter().flat_map(|&address| body.uses(address)))
                        .any(|used| body.inst_block(used.user).is_some() && is_due(used.user)),
                    false => body.calls().any(is_due),
                }
            })
        };
        // Nearly always none does, and one thread would take longer to find that than a short pass.
        let due: Vec<&Symbol> = match edited.len() >= PARALLEL_FUNCTIONS && threads::count() > 1 {
            true => edited.par_iter().filter(needs_work).collect(),
            false => edited.iter().filter(needs_work).collect(),
        };
        for &function in due {
            let Some(body) = bodies.get_mut(function) else {
                continue;
            };
            let calls = body.insts().filter_map(|inst| {
                Some((
                    inst,
                    callees.get_key_value(&body.called_symbol(tables, inst)?)?,
                ))
            });
            for (call, (&callee, (name, replacement))) in calls.collect::<Vec<_>>() {
                let function_type = type_as_called(tables, body, call, callee);
                if function_type == tables.symbol(callee).value_type {
                    if let Some((new, conversion)) = replacement {
                        redirect(tables, body, call, function_type, conversion, *new)?;
                    }
                    continue;
                }
                // It took the module's declaration for the form that it knows.
                let target = replacement.as_ref().map_or(callee, |&(new, _)| new);
                let form = Form::of(tables, tables.bytes(*name), function_type);
                let mut conversions = form.into_iter().flat_map(|form| form.conversions(tables));
                let wanted = tables.symbol(target).value_type;
                if let Some(conversion) = conversions.find(|it| it.to.function_type == wanted) {
                    redirect(tables, body, call, function_type, &conversion, target)?;
                }
            }
        }
        for &symbol in &replaced {
            module.erase_symbol(symbol);
        }
        Ok(())
    }
}

/// The declarations of intrinsics that have several forms.
fn declarations(tables: &Tables) -> impl Iterator<Item = (Symbol, Str, Form)> {
    tables.symbols().filter_map(|symbol| {
        let (name, data) = (tables.symbol_name(symbol)?, tables.symbol(symbol));
        tables.bytes(name).strip_prefix(b"llvm.")?;
        data.function()
            .filter(|it| !it.is_implicit && tables.is_declaration(symbol))?;
        Some((
            symbol,
            name,
            Form::of(tables, tables.bytes(name), data.value_type)?,
        ))
    })
}

/// The declaration to take the place of `old`, which has no name. It may be `old` itself.
fn declare(tables: &mut Tables, old: Symbol, conversion: &Conversion) -> Option<Symbol> {
    let function_type = conversion.to.function_type;
    let fits = |symbol| tables.symbol(symbol).value_type == function_type;
    if let Some(existing) = tables.find_symbol(&conversion.name) {
        return fits(existing).then_some(existing);
    }
    let name = Some(tables.intern(&conversion.name));
    if fits(old) {
        tables.set_symbol_name(old, name).expect("the name is free");
        return Some(old);
    }
    let mut data = tables.symbol(old).clone();
    data.value_type = function_type;
    data.function_mut()?.attrs = AttrList::EMPTY;
    Some(tables.add_symbol(name, data))
}

fn restore_name(tables: &mut Tables, symbol: Symbol, name: Str) {
    if tables.set_symbol_name(symbol, Some(name)).is_err() {
        let name = tables.unique_symbol_name(name);
        tables
            .set_symbol_name(symbol, Some(name))
            .expect("the name is free");
    }
}

/// The function type that a call's arguments have, whatever type it states.
fn type_as_called(tables: &Tables, body: &Body, call: Inst, callee: Symbol) -> Type {
    let declared = tables.symbol(callee).value_type;
    let args = body.call_args(tables, call).iter();
    let types = args.map(|&arg| body.value_type(tables, arg));
    match tables.signature(declared) {
        Some(own) if !own.variadic && !types.clone().eq(own.params.iter().copied()) => {
            tables.function_type(body.inst(call).ty, &types.collect::<Vec<_>>(), false)
        }
        _ => declared,
    }
}

/// Turns a call whose arguments have the type `old_type` into one of `callee`.
fn redirect(
    tables: &Tables,
    body: &mut Body,
    call: Inst,
    old_type: Type,
    conversion: &Conversion,
    callee: Symbol,
) -> Result<(), MapError> {
    let count = tables.signature(old_type).map_or(0, |old| old.params.len());
    if !conversion.is_renaming(count) {
        conversion.rearrange(tables, body, call, count)?;
    }
    body.inst_mut(call).stored_type = Some(conversion.to.function_type);
    let last = body.operands(call).len() - 1;
    body.set_operand(call, last, tables.const_symbol(callee).into());
    Ok(())
}
