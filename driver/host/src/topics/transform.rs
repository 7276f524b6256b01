//! `passmill.transform/1` and `passmill.retype/1`: the value mapper.

use passmill_abi::{Handle, Pair, Place};
use passmill_ir::map::{self, Code, LiteralMap, MapError, TypeMap, ValueMap};
use passmill_ir::text::{self, ReadOptions};
use passmill_ir::verify::{Fault, verify_module};
use passmill_ir::{Dialect, Module, Symbol, Type, Value, ValueKind};
use passmill_translate::Report;
use rustc_hash::FxHashSet;

use crate::base::checks::check_name;
use crate::base::entity::{BadHandle, Entity};
use crate::base::misuse::{Misuse, Result};
use crate::run::Run;

/// Copying.
impl Run<'_> {
    pub(crate) fn clone_code(
        &mut self,
        originals: &[Handle],
        map: &[Pair],
        place: Place,
    ) -> Result<Vec<Pair>> {
        let originals = self.decode_all(originals)?;
        let Some(&first) = originals.first() else {
            return Ok(Vec::new());
        };
        let from = first
            .owner()
            .ok_or_else(|| first.unexpected("an instruction or a block"))?;
        require!(
            originals
                .iter()
                .all(|original| original.owner() == Some(from)),
            "the originals must all be of one function"
        );
        require!(
            originals.iter().collect::<FxHashSet<_>>().len() == originals.len(),
            "an original is listed twice"
        );

        let (insts, blocks);
        let (to, code) = if first.as_inst().is_some() {
            insts = originals
                .iter()
                .map(|it| Ok(it.to_inst()?.1))
                .collect::<Result<Vec<_>>>()?;
            let (to, point) = self.inst_place(place)?;
            (to, Code::Insts(&insts, point))
        } else {
            blocks = originals
                .iter()
                .map(|it| Ok(it.to_block()?.1))
                .collect::<Result<Vec<_>>>()?;
            let (to, before) = self.block_place(place)?;
            (to, Code::Blocks(&blocks, before))
        };
        self.define(to)?;
        let map = self.value_map(map, from, Some(to))?;
        let copies = if from == to {
            let (tables, body) = self.body_mut(to)?;
            map::clone_within(tables, body, code, &map)
        } else {
            self.changes.headers.insert(to);
            let copies = map::clone_across(self.module_mut()?, from, to, code, &map);
            copies.map_err(|error| self.explain(&error))?
        };
        self.note_copies(to, &copies)?;
        Ok(self.pairs(from, to, &copies))
    }

    pub(crate) fn clone_function(
        &mut self,
        function: Handle,
        name: &[u8],
        map: &[Pair],
    ) -> Result<Vec<Pair>> {
        self.module()?;
        check_name(name)?;
        let from = self.decode(function)?.to_symbol()?;
        let map = self.value_map(map, from, None)?;
        let cloned = map::clone_function(self.module_mut()?, from, name, &map);
        let (to, copies) = cloned.map_err(|error| self.explain(&error))?;
        self.changes.headers.insert(to);
        self.note_symbol(to);
        if self.try_body(to).is_some() {
            self.note_copies(to, &copies)?;
        }
        let functions = Pair {
            from: function,
            to: self.encode(Entity::Symbol(to)),
        };
        Ok([vec![functions], self.pairs(from, to, &copies)].concat())
    }

    /// The replacements for code of `from` that is copied to `to`, or else to a new function.
    ///
    /// A plugin may keep one map over many calls, so the copies of earlier calls are passed over
    /// if they are gone or in another function.
    fn value_map(&self, pairs: &[Pair], from: Symbol, to: Option<Symbol>) -> Result<ValueMap> {
        let mut map = ValueMap::default();
        for pair in pairs {
            let (old, new) = match (self.decode(pair.from), self.decode(pair.to)) {
                (Err(BadHandle::Erased), _) | (_, Err(BadHandle::Erased)) => continue,
                (old, new) => (old?, new?),
            };
            let is_elsewhere = |entity: Entity, function| {
                entity.owner().is_some_and(|owner| Some(owner) != function)
            };
            let is_earlier_copy = old.owner().is_some() && is_elsewhere(new, to);
            if is_elsewhere(old, Some(from)) || is_earlier_copy || self.type_of(old)? == Type::VOID
            {
                continue;
            }
            require!(
                self.type_of(old)? == self.type_of(new)?,
                "{} cannot stand for {}, which has another type",
                self.describe(new),
                self.describe(old)
            );
            map.insert(
                self.plain_operand(from, old)?,
                self.plain_operand(to.unwrap_or(from), new)?,
            );
        }
        Ok(map)
    }

    /// Tells the indexes of the constants that the copies use.
    fn note_copies(&self, function: Symbol, copies: &[(Value, Value)]) -> Result<()> {
        let body = self.body(function)?;
        for inst in copies.iter().filter_map(|(_, copy)| copy.as_inst()) {
            let wrappers = body
                .operands(inst)
                .iter()
                .filter_map(|&it| body.as_metadata_wrapper(it));
            for user in wrappers.chain([inst]) {
                self.note_operands(function, body.operands(user));
            }
        }
        Ok(())
    }

    fn pairs(&self, from: Symbol, to: Symbol, copies: &[(Value, Value)]) -> Vec<Pair> {
        let handle = |function, value: Value| match value.kind() {
            ValueKind::Inst(inst) => self.encode(Entity::Inst(function, inst)),
            ValueKind::Block(block) => self.encode(Entity::Block(function, block)),
            ValueKind::Arg(arg) => self.encode(Entity::Arg(function, arg.index() as u32)),
            ValueKind::Const(_) | ValueKind::Metadata(_) => Handle::NULL,
        };
        let pair = |&(old, new): &(Value, Value)| Pair {
            from: handle(from, old),
            to: handle(to, new),
        };
        copies.iter().map(pair).collect()
    }
}

/// Changing the whole module.
impl Run<'_> {
    fn type_map(&self, pairs: &[Pair]) -> Result<TypeMap> {
        self.module()?;
        let decode = |pair: &Pair| Ok((self.decode_type(pair.from)?, self.decode_type(pair.to)?));
        pairs.iter().map(decode).collect()
    }

    pub(crate) fn retyped_literals(&self, types: &[Pair]) -> Result<&[Pair]> {
        let literals = map::retyped_literals(self.tables(), &self.type_map(types)?);
        let pairs = literals.into_iter().map(|(literal, ty)| Pair {
            from: self.encode(self.entity_of_const(literal)),
            to: self.encode(Entity::Type(ty)),
        });
        Ok(self.views.alloc_slice_fill_iter(pairs))
    }

    pub(crate) fn map_types(&mut self, types: &[Pair], literals: &[Pair]) -> Result<()> {
        let map = self.type_map(types)?;
        let constant = |handle| self.to_const(self.decode(handle)?);
        let decode = |pair: &Pair| Ok((constant(pair.from)?, constant(pair.to)?));
        let literals = literals
            .iter()
            .map(decode)
            .collect::<Result<LiteralMap>>()?;
        let (parallel, had_changed) = (self.shared.settings.parallel, self.changes.module);
        let outcome = map::map_types_with(self.module_mut()?, &map, &literals, parallel);
        match outcome {
            Ok(false) => self.changes.module = had_changed,
            _ => self.note_sweeping_change(),
        }
        let ill_typed = |error| {
            Misuse::new(format_args!(
                "the result is ill-typed: {}",
                self.explain(&error)
            ))
        };
        outcome.map(drop).map_err(ill_typed)
    }

    /// The text binds to a local symbol only if the pass has added that, or knows it by that name.
    pub(crate) fn import_text(&mut self, source: &[u8]) -> Result<Vec<Handle>> {
        let tables = &self.module()?.tables;
        let mut known = self.named_symbols.borrow().clone();
        known.retain(|&(symbol, name)| tables.symbol_name(symbol) == Some(name));
        let known: FxHashSet<Symbol> = known.into_iter().map(|(symbol, _)| symbol).collect();
        let first_added = self.shared.first_added;
        let is_meant = |symbol: Symbol| symbol.index() >= first_added || known.contains(&symbol);

        let mut source = match passmill_bitcode::is_bitcode(source) {
            true => decode_valid(source)?,
            false => read_valid(source)?,
        };
        let report = adapt(&mut source, &tables.dialect, self.shared.settings.parallel)?;
        if report.has_stripped_debug_info() {
            let message = "dropped the imported debug information, which the module's LLVM would find invalid";
            self.warn(Entity::Module, message);
        }
        let imported = map::import(self.module_mut()?, source, &is_meant);
        self.note_sweeping_change();
        let imported = imported.map_err(|error| self.explain(&error))?;
        for symbol in imported.mismatched.into_iter().map(Entity::Symbol) {
            let name = self.describe(symbol);
            self.warn(
                symbol,
                &format!("the imported text and the module give {name} different types"),
            );
        }
        self.changes.defined.extend(&imported.defined);
        let defined = imported.defined.into_iter().map(Entity::Symbol);
        Ok(defined.map(|symbol| self.encode(symbol)).collect())
    }

    /// The cause, with the instruction or symbol at fault.
    fn explain(&self, error: &MapError) -> Misuse {
        let name = |symbol| self.describe(Entity::Symbol(symbol));
        Misuse::new(match (error.symbol, error.inst) {
            (Some(function), Some(inst)) => {
                let inst = self.describe(Entity::Inst(function, inst));
                format!("{error}, at {inst} in {}", name(function))
            }
            (Some(symbol), None) => format!("{error}, at {}", name(symbol)),
            _ => error.to_string(),
        })
    }

    pub(crate) fn intrinsic_name(&self, base: &[u8], types: &[Handle]) -> Result<Vec<u8>> {
        Ok(map::own_intrinsic_name(
            self.tables(),
            base,
            &self.decode_types(types)?,
        ))
    }
}

/// Translates what is to be imported for the module's LLVM.
fn adapt(source: &mut Module, dialect: &Dialect, parallel: bool) -> Result<Report> {
    let report = passmill_translate::adapt(source, dialect, parallel);
    let refusal = report.refusals().next();
    let refusal = refusal.map(|it| fault_in(source, it.place.symbol, "the imported IR", &it.what));
    refusal.map_or(Ok(report), Err)
}

fn fault_in(source: &Module, symbol: Option<Symbol>, whole: &str, cause: &str) -> Misuse {
    let name = symbol.map(|symbol| source.tables.symbol_name_bytes(symbol));
    let place = name.map(|name| format!("`@{}` of ", name.escape_ascii()));
    Misuse::new(format_args!(
        "in {}{whole}: {cause}",
        place.unwrap_or_default()
    ))
}

/// The first fault of what is to be imported. Only the verifier finds all that rules out an LLVM,
/// such as a newer intrinsic, so this also narrows the dialect.
fn first_fault(source: &mut Module) -> Option<Fault> {
    let report = verify_module(source);
    report.readers.narrow(&mut source.tables.dialect);
    report.faults.into_iter().next()
}

/// Reads bitcode to import, and verifies it by itself.
fn decode_valid(bitcode: &[u8]) -> Result<Module> {
    let parsed = passmill_bitcode::read(bitcode, &Default::default());
    let mut module = parsed
        .map_err(|error| Misuse::new(format_args!("in the bitcode: {error}")))?
        .module;
    match first_fault(&mut module) {
        Some(first) => Err(fault_in(
            &module,
            first.symbol,
            "the bitcode",
            &first.message,
        )),
        None => Ok(module),
    }
}

/// Reads text to import. It is verified by itself, so that a fault is shown at its own line.
fn read_valid(source: &[u8]) -> Result<Module> {
    let fault = |offset: Option<usize>, message: &str| {
        let before = offset.and_then(|offset| source.get(..offset));
        let line = before.map(|before| 1 + before.iter().filter(|&&byte| byte == b'\n').count());
        let place = line
            .map(|line| format!("line {line} of "))
            .unwrap_or_default();
        Misuse::new(format_args!("in {place}the text: {message}"))
    };
    let parsed = text::read(source, &ReadOptions::default());
    let mut module = parsed
        .map_err(|error| fault(Some(error.offset), &error.message))?
        .module;
    match first_fault(&mut module) {
        Some(first) => Err(fault(
            first.offset.map(|offset| offset as usize),
            &first.message,
        )),
        None => Ok(module),
    }
}
