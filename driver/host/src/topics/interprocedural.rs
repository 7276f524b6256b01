//! `passmill.interprocedural/1`: inlining, outlining, signatures and linking.

use passmill_abi::{Handle, LinkFlags, NO_NUMBER};
use passmill_ir::map::casts::{cast_constant, strip_bitcast};
use passmill_ir::map::{self, Obstacle, Signature};
use passmill_ir::{Block, Inst, Linkage, Symbol};
use passmill_link::{Library, Linker};

use crate::base::checks::check_name;
use crate::base::entity::Entity;
use crate::base::misuse::{Misuse, OrRefuse, Result};
use crate::run::Run;

/// Inlining and outlining.
impl Run<'_> {
    pub(crate) fn inline_obstacle(&self, call: Handle) -> Result<Option<Obstacle>> {
        let (caller, call) = self.decode(call)?.to_inst()?;
        Ok(map::inlinable_callee(self.module()?, caller, call).err())
    }

    pub(crate) fn inline_call(&mut self, call: Handle) -> Result<Vec<Handle>> {
        let (caller, call) = self.decode(call)?.to_inst()?;
        let body = self.body(caller)?;
        let users: Vec<Inst> = body.uses(call).map(|used| used.user).collect();
        let (first_new, layout) = (body.inst_slots(), self.layout.clone());
        let calls = map::inline_call(self.module_mut()?, layout.as_deref(), caller, call);
        let calls = calls.map_err(Misuse::new)?;
        self.note_new_code(caller, first_new)?;
        for user in users {
            self.note_operands(caller, self.body(caller)?.operands(user));
        }
        let handle = |call| self.encode(Entity::Inst(caller, call));
        Ok(calls.into_iter().map(handle).collect())
    }

    pub(crate) fn outline_obstacle(&self, blocks: &[Handle]) -> Result<Option<Obstacle>> {
        let (function, blocks) = self.decode_region(blocks)?;
        let mut addresses = blocks.iter().map(|&it| self.address_of_block(function, it));
        Ok(match addresses.any(|address| address.is_some()) {
            true => Some(Obstacle("the address of a block is taken")),
            false => map::check_outlining(self.tables(), self.body(function)?, &blocks).err(),
        })
    }

    pub(crate) fn outline(&mut self, blocks: &[Handle], name: &[u8]) -> Result<Handle> {
        check_name(name)?;
        if let Some(obstacle) = self.outline_obstacle(blocks)? {
            refuse!("{obstacle}");
        }
        let (parent, blocks) = self.decode_region(blocks)?;
        let first_new = self.body(parent)?.inst_slots();
        let outlined = map::outline(self.module_mut()?, parent, &blocks, name);
        let (function, call) = outlined.map_err(Misuse::new)?;
        self.note_new_code(parent, first_new)?;
        self.note_new_code(function, 0)?;
        Ok(self.encode(Entity::Inst(parent, call)))
    }

    fn decode_region(&self, blocks: &[Handle]) -> Result<(Symbol, Vec<Block>)> {
        self.module()?;
        let blocks = self.decode_all(blocks)?.into_iter().map(Entity::to_block);
        let (functions, blocks): (Vec<Symbol>, _) = blocks.collect::<Result<_>>()?;
        let &function = functions.first().or_refuse("there are no blocks")?;
        require!(
            functions.iter().all(|&other| other == function),
            "the blocks must all be of one function"
        );
        Ok((function, blocks))
    }

    /// Tells the indexes of a function's header, and of its instructions from this index on.
    fn note_new_code(&mut self, function: Symbol, first: usize) -> Result<()> {
        self.changes.headers.insert(function);
        self.note_symbol(function);
        let body = self.body(function)?;
        for inst in (first..).map_while(|index| body.inst_from_index(index)) {
            self.note_operands(function, body.operands(inst));
        }
        Ok(())
    }
}

/// Signatures and linking.
impl Run<'_> {
    pub(crate) fn set_signature(
        &mut self,
        subject: Handle,
        ty: Handle,
        origins: &[u64],
    ) -> Result<()> {
        self.module()?;
        let origin = |&origin: &u64| (origin != NO_NUMBER).then_some(origin as usize);
        let origins: Vec<Option<usize>> = origins.iter().map(origin).collect();
        let signature = Signature {
            ty: self.decode_type(ty)?,
            origins: &origins,
        };
        match self.decode(subject)? {
            Entity::Inst(function, call) => {
                let (tables, body) = self.body_mut(function)?;
                map::retype_call(tables, body, call, signature).map_err(Misuse::new)?;
                self.note_operands(function, self.body(function)?.operands(call));
                Ok(())
            }
            Entity::Symbol(function) if self.symbol(function).function().is_some() => {
                self.retype_function(function, signature)
            }
            other => Err(other.unexpected("a function or a call")),
        }
    }

    fn retype_function(&mut self, function: Symbol, signature: Signature<'_>) -> Result<()> {
        // A typed address changes. Its casts are made anew, or they would pile up.
        let mut addresses = Vec::new();
        if self.tables().dialect.has_typed_pointers() {
            let (tables, old) = (self.tables(), self.tables().const_symbol(function));
            let users = self.uses(Entity::Symbol(function))?.into_iter();
            addresses.extend(users.filter_map(|(user, _)| self.as_const(user)));
            addresses.retain(|&user| strip_bitcast(tables, user) == old);
            addresses.push(old);
        }
        map::retype_function(self.module_mut()?, function, signature).map_err(Misuse::new)?;
        self.changes.headers.insert(function);
        (self.parameter_names).retain(|&(owner, _), _| owner != function);
        let (tables, new) = (self.tables(), self.tables().const_symbol(function));
        let cast = |old| (old, cast_constant(tables, new, tables.const_type(old)));
        let casts: Vec<_> = addresses.into_iter().map(cast).collect();
        match casts.is_empty() {
            true => Ok(()),
            false => self.replace_consts(&casts),
        }
    }

    pub(crate) fn link(
        &mut self,
        names: &[&[u8]],
        contents: &[&[u8]],
        flags: LinkFlags,
    ) -> Result<Vec<Handle>> {
        require!(names.len() == contents.len(), "each library needs a name");
        require!(flags.unknown() == LinkFlags::NONE, "a flag is not known");
        let (had_changed, mut linker) = (
            self.changes.module,
            Linker::new(self.shared.settings.parallel),
        );
        let module = self.module_mut()?;
        let link = || {
            let mut libraries = Vec::new();
            for (name, contents) in names.iter().zip(contents) {
                libraries.extend(Library::open(&String::from_utf8_lossy(name), contents)?);
            }
            match flags.contains(LinkFlags::ONLY_NEEDED) {
                true => linker.add_needed(module, libraries.into_iter().map(Library::optional))?,
                false => (libraries.into_iter()).try_for_each(|it| linker.add(module, it))?,
            }
            Ok::<_, passmill_link::Error>(linker.finish(module))
        };
        let linked = match link() {
            Ok(linked) => linked,
            Err(error) => {
                self.note_sweeping_change();
                self.fail(Handle::NULL, &error.to_string());
                return Ok(Vec::new());
            }
        };
        match linked.library_count {
            0 => self.changes.module = had_changed,
            _ => self.note_sweeping_change(),
        }
        for warning in &linked.warnings {
            self.warn(Entity::Module, &warning.to_string());
        }
        self.changes.defined.extend(&linked.defined);
        let is_list = |&it: &Symbol| self.symbol(it).linkage == Linkage::Appending;
        let defined = linked.defined.into_iter().filter(|it| !is_list(it));
        let defined = defined.map(Entity::Symbol);
        Ok(defined.map(|symbol| self.encode(symbol)).collect())
    }
}
