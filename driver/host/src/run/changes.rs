//! The ways to change the module, each of which notes what it has changed.

use passmill_ir::text::SlotCache;
use passmill_ir::{AttrList, Body, Inst, InstData, Module, Symbol, SymbolData, Tables, Type};

use crate::base::entity::Entity;
use crate::base::misuse::{OrRefuse, Result};
use crate::run::{Header, NO_BODY, Run, Scope, only_module_passes};

impl Run<'_> {
    /// The whole module, to change something outside the bodies. Only a module pass may.
    pub(crate) fn module_mut(&mut self) -> Result<&mut Module> {
        let Scope::Module(module) = &mut self.scope else {
            return Err(only_module_passes());
        };
        self.changes.module = true;
        Ok(module)
    }

    /// A body to edit. Tell [`Self::note_operands`] of any constant that is written into it.
    #[inline]
    pub(crate) fn body_mut(&mut self, function: Symbol) -> Result<(&Tables, &mut Body)> {
        match &mut self.scope {
            Scope::Module(module) => Ok((
                &module.tables,
                module.bodies.get_mut(function).or_refuse(NO_BODY)?,
            )),
            Scope::Function { tables, body, .. } if body.function() == function => {
                Ok((tables, body))
            }
            Scope::Function { .. } => refuse!("a function pass can edit only its own function"),
        }
    }

    /// Like [`Self::body_mut`], but a declaration gets an empty body.
    pub(crate) fn define(&mut self, function: Symbol) -> Result<(&Tables, &mut Body)> {
        require!(
            self.symbol(function).function().is_some(),
            "only a function can have blocks"
        );
        if self.try_body(function).is_none() && self.own_function().is_none() {
            let mut body = Body::new(function, self.parameters(function));
            for arg in body.args() {
                let name = self.parameter_names.remove(&(function, arg.index() as u32));
                body.set_name(arg, &name.unwrap_or_default());
            }
            let module = self.module_mut()?;
            module.set_body(function, body);
            if let Some(data) = module.tables.symbol_mut(function).function_mut() {
                data.is_implicit = false;
            }
            self.changes.headers.insert(function);
            self.changes.defined.insert(function);
        }
        self.body_mut(function)
    }

    /// Changes a symbol as `edit` does, unless that fails or leaves it as it is.
    pub(crate) fn edit_symbol(
        &mut self,
        symbol: Symbol,
        edit: impl FnOnce(&Self, &mut SymbolData) -> Result<()>,
    ) -> Result<()> {
        let mut data = self.symbol(symbol).clone();
        edit(self, &mut data)?;
        if data == *self.symbol(symbol) {
            return Ok(());
        }
        if let Some(function) = data.function_mut() {
            function.is_implicit = false;
        }
        match self.own_function() {
            Some(_) => self.header_mut(symbol)?.data = data,
            None => *self.module_mut()?.tables.symbol_mut(symbol) = data,
        }
        self.changes.headers.insert(symbol);
        self.note_symbol(symbol);
        Ok(())
    }

    /// The header of a symbol that this run of a function pass may edit.
    pub(crate) fn header_mut(&mut self, symbol: Symbol) -> Result<&mut Header> {
        let Scope::Function {
            tables,
            body,
            overlay,
        } = &mut self.scope
        else {
            refuse!("a module pass has no symbols of its own");
        };
        require!(
            symbol == body.function() || overlay.headers.contains_key(&symbol),
            "a function pass can edit only its own function and the symbols that it has added"
        );
        Ok(overlay.headers.entry(symbol).or_insert_with(|| Header {
            name: tables.symbol_name(symbol),
            data: tables.symbol(symbol).clone(),
            is_erased: false,
        }))
    }

    /// Forgets all that is cached, after a change that can reach anything in the module.
    pub(crate) fn note_sweeping_change(&mut self) {
        (self.changes.module, self.changes.everything) = (true, true);
        self.users.take();
        self.slots = SlotCache::default();
        self.analyses.get_mut().clear();
        self.refresh_layout();
    }

    /// Forgets the sizes of types.
    pub(crate) fn refresh_layout(&mut self) {
        self.layout = self.shared.settings.layout_of(self.tables());
    }

    /// Sets the fixed-size part of an instruction, if that is a change.
    pub(crate) fn store_inst(
        &mut self,
        function: Symbol,
        inst: Inst,
        data: InstData,
    ) -> Result<()> {
        let body = self.body_mut(function)?.1;
        if *body.inst(inst) != data {
            *body.inst_mut(inst) = data;
            if data.ty == Type::VOID {
                body.set_name(inst, b"");
            }
        }
        Ok(())
    }

    /// Changes the attributes of a function or a call. Anything else has none.
    pub(crate) fn map_attrs(
        &mut self,
        holder: Entity,
        map: impl FnOnce(&Tables, AttrList) -> AttrList,
    ) -> Result<()> {
        if let Entity::Inst(function, inst) = holder {
            let (tables, mut data) = (self.tables(), *self.body(function)?.inst(inst));
            let attrs = map(tables, tables.details(data.details).attrs);
            data.details = tables.edit_details(data.details, |details| details.attrs = attrs);
            return self.store_inst(function, inst, data);
        }
        self.edit_symbol(holder.to_symbol()?, |run, data| {
            if let Some(function) = data.function_mut() {
                function.attrs = map(run.tables(), function.attrs);
            }
            Ok(())
        })
    }
}
