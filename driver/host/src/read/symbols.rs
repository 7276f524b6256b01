//! The properties of symbols and comdats.

use passmill_abi::Property;
use passmill_ir::analysis::is_interposable;
use passmill_ir::{Const, DllStorage, Str, Symbol, SymbolData, TlsMode, UnnamedAddr};

use super::{Answer, unknown_property};
use crate::handle::Entity;
use crate::misuse::Result;
use crate::run::Run;
use crate::session::Selection;

impl Run<'_> {
    pub(super) fn read_symbol(&self, subject: Entity, property: Property) -> Result<Answer<'_>> {
        let symbol = subject.as_symbol();
        let data = symbol.map(|symbol| self.symbol(symbol));
        let (function, variable) = (
            data.and_then(SymbolData::function),
            data.and_then(SymbolData::variable),
        );
        let constant = |constant: Option<Const>| {
            Answer::Handle(constant.map(|constant| self.entity_of_const(constant)))
        };
        Ok(match property {
            Property::IS_DECLARATION => {
                Answer::truth(symbol.is_some_and(|symbol| self.is_declaration(symbol)))
            }
            Property::IS_SELECTED => Answer::truth(
                function
                    .and(symbol)
                    .is_some_and(|symbol| self.is_selected(symbol)),
            ),
            Property::IS_INTERPOSABLE => {
                Answer::truth(data.is_some_and(|data| is_interposable(self.tables(), data)))
            }
            Property::LINKAGE => Answer::keyword(data.map(|data| data.linkage.keyword())),
            Property::VISIBILITY => Answer::keyword(data.map(|data| data.visibility.keyword())),
            Property::DLL_STORAGE => Answer::keyword(
                data.and_then(|data| data.dll_storage)
                    .map(DllStorage::keyword),
            ),
            Property::THREAD_LOCAL => {
                Answer::keyword(data.and_then(|data| data.tls_mode).map(TlsMode::keyword))
            }
            Property::UNNAMED_ADDRESS => Answer::keyword(
                data.and_then(|data| data.unnamed_addr)
                    .map(UnnamedAddr::keyword),
            ),
            Property::DSO_LOCAL => Answer::truth(data.is_some_and(|data| data.dso_local)),
            Property::SECTION => self.string(data.and_then(|data| data.section)),
            Property::PARTITION => self.string(data.and_then(|data| data.partition)),
            Property::COMDAT => {
                Answer::Handle(data.and_then(|data| data.comdat).map(Entity::Comdat))
            }
            Property::INITIALIZER => constant(
                data.filter(|_| function.is_none())
                    .and_then(|data| data.constants().next()),
            ),
            Property::IS_READ_ONLY => {
                Answer::truth(variable.is_some_and(|variable| variable.is_constant))
            }
            Property::EXTERNALLY_INITIALIZED => {
                Answer::truth(variable.is_some_and(|variable| variable.externally_initialized))
            }
            Property::CODE_MODEL => self.string(variable.and_then(|variable| variable.code_model)),
            Property::SANITIZER => {
                let flags = variable
                    .map(|variable| variable.sanitizers)
                    .filter(|flags| !flags.is_empty());
                Answer::owned_text(flags.map(|flags| {
                    let words: Vec<_> = flags
                        .iter_names()
                        .map(|(name, _)| name.to_lowercase())
                        .collect();
                    words.join(" ").into_bytes()
                }))
            }
            Property::GARBAGE_COLLECTOR => self.string(function.and_then(|function| function.gc)),
            Property::PERSONALITY => constant(function.and_then(|function| function.personality)),
            Property::PREFIX => constant(function.and_then(|function| function.prefix)),
            Property::PROLOGUE => constant(function.and_then(|function| function.prologue)),
            Property::SELECTION => Answer::keyword(
                subject
                    .as_comdat()
                    .map(|comdat| self.tables().comdat(comdat).kind.keyword()),
            ),
            _ => return Err(unknown_property()),
        })
    }

    pub(super) fn string(&self, string: Option<Str>) -> Answer<'_> {
        Answer::text(string.map(|string| self.tables().bytes(string)))
    }

    fn is_selected(&self, function: Symbol) -> bool {
        if self.is_declaration(function) {
            return false;
        }
        let name = self.symbol_name(function).unwrap_or_default();
        let selection = self
            .shared
            .select(self.tables(), name, self.symbol(function));
        if selection == Selection::Optnone {
            self.optnone_skipped.borrow_mut().insert(function);
        }
        selection == Selection::Selected
    }
}
