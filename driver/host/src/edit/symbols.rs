//! Setting the properties of symbols and comdats.

use passmill_abi::Property;
use passmill_ir::{
    Comdat, ComdatKind, DllStorage, FunctionData, Linkage, SanitizerFlags, Str, Symbol, SymbolData,
    SymbolKind, TlsMode, UnnamedAddr, VariableData, Visibility,
};

use super::{REQUIRED, Setting, not_settable};
use crate::handle::Entity;
use crate::misuse::{OrRefuse, Result};
use crate::run::Run;
use crate::{codes, merge};

impl Run<'_> {
    pub(super) fn set_of_symbol(
        &mut self,
        symbol: Symbol,
        property: Property,
        setting: Setting<'_>,
    ) -> Result<()> {
        self.edit_symbol(symbol, |run, data| {
            run.set_symbol_field(data, property, setting)
        })
    }

    fn set_symbol_field(
        &self,
        data: &mut SymbolData,
        property: Property,
        setting: Setting<'_>,
    ) -> Result<()> {
        let is_object = data.function().is_some() || data.variable().is_some();
        match (property, &mut data.kind) {
            (Property::LINKAGE, _) => {
                data.linkage = setting
                    .keyword(Linkage::from_keyword)?
                    .or_refuse(REQUIRED)?
            }
            (Property::VISIBILITY, _) => {
                data.visibility = setting
                    .keyword(Visibility::from_keyword)?
                    .unwrap_or(Visibility::Default);
            }
            (Property::DLL_STORAGE, _) => {
                data.dll_storage = setting.keyword(DllStorage::from_keyword)?
            }
            (Property::UNNAMED_ADDRESS, _) => {
                data.unnamed_addr = setting.keyword(UnnamedAddr::from_keyword)?
            }
            (Property::DSO_LOCAL, _) => data.dso_local = setting.truth()?,
            (Property::PARTITION, _) => data.partition = setting.string(self)?,
            (Property::ALIGNMENT, _) if is_object => data.align = setting.alignment()?,
            (Property::SECTION, _) if is_object => data.section = setting.string(self)?,
            (Property::COMDAT, _) if is_object => {
                data.comdat = setting.handle()?.map(Entity::to_comdat).transpose()?
            }
            (_, SymbolKind::Function(function)) => {
                self.set_function_field(function, property, setting)?
            }
            (Property::THREAD_LOCAL, _) => {
                data.tls_mode = setting.keyword(TlsMode::from_keyword)?
            }
            (_, SymbolKind::Variable(variable)) => {
                self.set_variable_field(variable, property, setting)?
            }
            (Property::INITIALIZER, SymbolKind::Alias(target) | SymbolKind::IFunc(target)) => {
                *target = self.to_const(setting.handle()?.or_refuse(REQUIRED)?)?;
            }
            _ => return Err(not_settable("an alias or ifunc")),
        }
        Ok(())
    }

    fn set_function_field(
        &self,
        data: &mut FunctionData,
        property: Property,
        setting: Setting<'_>,
    ) -> Result<()> {
        let constant = || {
            setting
                .handle()?
                .map(|entity| self.to_const(entity))
                .transpose()
        };
        match property {
            Property::CALLING_CONVENTION => {
                data.calling_conv = codes::convention(self.tables(), setting.text()?)?;
            }
            Property::GARBAGE_COLLECTOR => data.gc = setting.string(self)?,
            Property::PERSONALITY => data.personality = constant()?,
            Property::PREFIX => data.prefix = constant()?,
            Property::PROLOGUE => data.prologue = constant()?,
            _ => return Err(not_settable("a function")),
        }
        Ok(())
    }

    fn set_variable_field(
        &self,
        data: &mut VariableData,
        property: Property,
        setting: Setting<'_>,
    ) -> Result<()> {
        match property {
            Property::INITIALIZER => {
                data.initializer = setting
                    .handle()?
                    .map(|entity| self.to_const(entity))
                    .transpose()?
            }
            Property::IS_READ_ONLY => data.is_constant = setting.truth()?,
            Property::EXTERNALLY_INITIALIZED => data.externally_initialized = setting.truth()?,
            Property::CODE_MODEL => data.code_model = setting.string(self)?,
            Property::SANITIZER => {
                data.sanitizers = setting.keyword(sanitizer_flags)?.unwrap_or_default()
            }
            _ => return Err(not_settable("a variable")),
        }
        Ok(())
    }

    pub(crate) fn rename_symbol(&mut self, symbol: Symbol, name: &[u8]) -> Result<()> {
        let old = self
            .symbol_name(symbol)
            .map(|old| self.tables().intern(old));
        let is_intrinsic = |name: &[u8]| name.starts_with(b"llvm.");
        if self.own_function().is_none() {
            // What the calls of a function must look like depends on whether it is an intrinsic.
            self.changes.everything |=
                is_intrinsic(name) || self.symbol_name(symbol).is_some_and(is_intrinsic);
            self.changes.headers.insert(symbol);
            let tables = &mut self.module_mut()?.tables;
            merge::rename(tables, symbol, Some(tables.intern(name)));
            if let Some(function) = tables.symbol_mut(symbol).function_mut() {
                function.is_implicit = false;
            }
            return Ok(());
        }
        self.header_mut(symbol)?.name = None;
        if let Some((overlay, old)) = self.overlay_mut().zip(old) {
            overlay.by_name.remove(&old);
        }
        self.header_mut(symbol)?.name = self.claim_own_name(symbol, name);
        Ok(())
    }

    /// Enters a symbol of a function pass under a name that is free as far as this run can see.
    fn claim_own_name(&mut self, symbol: Symbol, name: &[u8]) -> Option<Str> {
        let mut counter = self.overlay().filter(|_| !name.is_empty())?.name_counter;
        let name = self.free_name(name, &mut counter, |name| self.find_symbol(name).is_some());
        let overlay = self.overlay_mut()?;
        overlay.name_counter = counter;
        overlay.by_name.insert(name, symbol);
        Some(name)
    }

    /// `name`, with the first suffix after `counter` that makes it free.
    pub(super) fn free_name(
        &self,
        name: &[u8],
        counter: &mut u32,
        is_taken: impl Fn(&[u8]) -> bool,
    ) -> Str {
        self.tables()
            .intern(passmill_ir::unique_name(name, counter, is_taken))
    }

    pub(super) fn rename_comdat(&mut self, comdat: Comdat, name: &[u8]) -> Result<()> {
        require!(!name.is_empty(), "{REQUIRED}");
        let name = self.free_name(name, &mut 0, |name| {
            self.tables().find_comdat(name).is_some()
        });
        self.module_mut()?.tables.set_comdat_name(comdat, name);
        Ok(())
    }

    pub(super) fn set_selection(&mut self, comdat: Comdat, setting: Setting<'_>) -> Result<()> {
        let kind = setting
            .keyword(ComdatKind::from_keyword)?
            .or_refuse(REQUIRED)?;
        let data = self.tables().comdat(comdat);
        if data.kind != kind {
            self.module_mut()?.tables.set_comdat(data.name, kind);
        }
        Ok(())
    }
}

fn sanitizer_flags(words: &[u8]) -> Option<SanitizerFlags> {
    let words = str::from_utf8(words).ok()?.split_whitespace();
    words
        .map(|word| SanitizerFlags::from_name(&word.to_uppercase()))
        .collect()
}
