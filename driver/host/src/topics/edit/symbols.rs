//! Setting the properties of symbols and comdats.

use passmill_abi::Property;
use passmill_ir::{
    Comdat, ComdatKind, DllStorage, FunctionData, Linkage, SanitizerFlags, Symbol, SymbolData,
    SymbolKind, TlsMode, UnnamedAddr, VariableData, Visibility,
};

use super::{REQUIRED, Setting, not_settable};
use crate::base::codes;
use crate::base::entity::Entity;
use crate::base::misuse::{OrRefuse, Result};
use crate::run::Run;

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
