//! What functions, variables, aliases and ifuncs share; variables; and comdats.

use passmill_abi::{Property, Side, Slot};

use super::attachment::attachment_methods;
use super::entity::entity;
use super::*;
use crate::Text;
use crate::boundary::calls;

entity! {
    /// A function, variable, alias or ifunc. As a value it is its address.
    Symbol: Constant, Value
}

impl Symbol {
    /// The type of what is at its address.
    pub fn stored_type(self) -> Type {
        self.related(Property::STORED_TYPE)
    }

    /// Whether another module defines it.
    pub fn is_declaration(self) -> bool {
        self.truth(Property::IS_DECLARATION)
    }

    /// Whether another definition, which may do something else, can replace this one.
    pub fn is_interposable(self) -> bool {
        self.truth(Property::IS_INTERPOSABLE)
    }

    /// A variable's initialiser, an alias's target or an ifunc's resolver.
    pub fn initializer(self) -> Option<Constant> {
        self.optional(Property::INITIALIZER)
    }

    /// Sets the [`initializer`](Self::initializer). Without one, a variable is a declaration.
    pub fn set_initializer(self, initializer: Option<Constant>) {
        self.set_related(Property::INITIALIZER, initializer);
    }

    /// Its linkage.
    pub fn linkage(self) -> Linkage {
        Linkage::read(self.text(Property::LINKAGE).unwrap_or_default())
    }

    /// Sets its linkage. A local one also takes away the visibility and DLL storage, as LLVM needs.
    pub fn set_linkage(self, linkage: Linkage) {
        self.set_text(Property::LINKAGE, Some(linkage.keyword()));
        if linkage.is_local() {
            self.set_visibility(Visibility::DEFAULT);
            self.set_dll_storage(None);
        }
    }

    /// Its visibility.
    pub fn visibility(self) -> Visibility {
        Visibility::read(self.text(Property::VISIBILITY).unwrap_or_default())
    }

    /// Sets its visibility.
    pub fn set_visibility(self, visibility: Visibility) {
        self.set_text(Property::VISIBILITY, Some(visibility.keyword()));
    }

    /// Its DLL storage.
    pub fn dll_storage(self) -> Option<DllStorage> {
        self.text(Property::DLL_STORAGE).map(DllStorage::read)
    }

    /// Sets or removes its DLL storage.
    pub fn set_dll_storage(self, storage: Option<DllStorage>) {
        self.set_text(Property::DLL_STORAGE, storage.map(DllStorage::keyword));
    }

    /// How it is reached, if it is thread-local.
    pub fn thread_local(self) -> Option<ThreadLocalMode> {
        self.text(Property::THREAD_LOCAL).map(ThreadLocalMode::read)
    }

    /// Makes it thread-local, or not.
    pub fn set_thread_local(self, mode: Option<ThreadLocalMode>) {
        self.set_text(Property::THREAD_LOCAL, mode.map(ThreadLocalMode::keyword));
    }

    /// Where its address is of no significance.
    pub fn unnamed_address(self) -> Option<UnnamedAddress> {
        self.text(Property::UNNAMED_ADDRESS)
            .map(UnnamedAddress::read)
    }

    /// Sets where its address is of no significance.
    pub fn set_unnamed_address(self, scope: Option<UnnamedAddress>) {
        self.set_text(
            Property::UNNAMED_ADDRESS,
            scope.map(UnnamedAddress::keyword),
        );
    }

    /// Whether it is written `dso_local`.
    pub fn is_dso_local(self) -> bool {
        self.truth(Property::DSO_LOCAL)
    }

    /// Sets whether it is written `dso_local`.
    pub fn set_dso_local(self, dso_local: bool) {
        self.set_number(Property::DSO_LOCAL, dso_local);
    }

    /// The alignment in bytes that it states.
    pub fn alignment(self) -> Option<u64> {
        self.nonzero_number(Property::ALIGNMENT)
    }

    /// Sets or removes its alignment.
    pub fn set_alignment(self, bytes: Option<u64>) {
        self.set_number(Property::ALIGNMENT, bytes.unwrap_or(0));
    }

    /// Its section.
    pub fn section(self) -> Option<Text> {
        self.text(Property::SECTION)
    }

    /// Sets its section, or removes it if given an empty text.
    pub fn set_section(self, section: impl AsRef<[u8]>) {
        self.set_text_or_none(Property::SECTION, section);
    }

    /// Its partition.
    pub fn partition(self) -> Option<Text> {
        self.text(Property::PARTITION)
    }

    /// Sets its partition, or removes it if given an empty text.
    pub fn set_partition(self, partition: impl AsRef<[u8]>) {
        self.set_text_or_none(Property::PARTITION, partition);
    }

    /// Its comdat.
    pub fn comdat(self) -> Option<Comdat> {
        self.optional(Property::COMDAT)
    }

    /// Sets or removes its comdat.
    pub fn set_comdat(self, comdat: Option<Comdat>) {
        self.set_related(Property::COMDAT, comdat);
    }

    attachment_methods!();

    /// Moves it to right before another symbol of its kind.
    pub fn move_before(self, anchor: impl Into<Symbol>) {
        calls::move_to(&[self.handle()], anchor.into().side(Side::BEFORE));
    }

    /// Moves it to right after another symbol of its kind.
    pub fn move_after(self, anchor: impl Into<Symbol>) {
        calls::move_to(&[self.handle()], anchor.into().side(Side::AFTER));
    }

    /// Erases it. Only metadata may still use it.
    pub fn erase(self) {
        calls::erase(&[self.handle()]);
    }
}

entity! {
    /// A global variable.
    Variable: Symbol, Constant, Value
}

impl Variable {
    /// Whether it is `constant`.
    pub fn is_read_only(self) -> bool {
        self.truth(Property::IS_READ_ONLY)
    }

    /// Sets whether it is `constant`.
    pub fn set_read_only(self, read_only: bool) {
        self.set_number(Property::IS_READ_ONLY, read_only);
    }

    /// Whether something may replace its initialiser before the program starts.
    pub fn is_externally_initialized(self) -> bool {
        self.truth(Property::EXTERNALLY_INITIALIZED)
    }

    /// Sets whether it is `externally_initialized`.
    pub fn set_externally_initialized(self, external: bool) {
        self.set_number(Property::EXTERNALLY_INITIALIZED, external);
    }

    /// Its `code_model`.
    pub fn code_model(self) -> Option<Text> {
        self.text(Property::CODE_MODEL)
    }

    /// Sets its `code_model`, or removes it if given an empty text.
    pub fn set_code_model(self, model: impl AsRef<[u8]>) {
        self.set_text_or_none(Property::CODE_MODEL, model);
    }

    /// Its sanitizer keywords, separated by spaces.
    pub fn sanitizer(self) -> Option<Text> {
        self.text(Property::SANITIZER)
    }

    /// Sets its sanitizer keywords, or removes them if given an empty text.
    pub fn set_sanitizer(self, keywords: impl AsRef<[u8]>) {
        self.set_text_or_none(Property::SANITIZER, keywords);
    }

    /// Its attributes.
    pub fn attributes(self) -> Attributes {
        Attributes::of(self, Slot::WHOLE)
    }
}

entity! {
    /// A group of symbols that the linker keeps or drops together.
    Comdat
}

impl Comdat {
    /// Its name, without `$`.
    pub fn name(self) -> Text {
        self.text(Property::NAME).unwrap_or_default()
    }

    /// Renames it, with a suffix if the name is taken.
    pub fn set_name(self, name: impl AsRef<[u8]>) {
        self.set_text(Property::NAME, Some(name));
    }

    /// Which comdat of its name the linker keeps.
    pub fn selection(self) -> ComdatSelection {
        ComdatSelection::read(self.text(Property::SELECTION).unwrap_or_default())
    }

    /// Sets which comdat of its name the linker keeps.
    pub fn set_selection(self, selection: ComdatSelection) {
        self.set_text(Property::SELECTION, Some(selection.keyword()));
    }

    /// Erases comdats that no symbol is in, in the time that one takes.
    pub fn erase_all(comdats: impl IntoIterator<Item = Comdat>) {
        calls::erase(&handles(comdats));
    }

    /// Erases it. No symbol may be in it.
    pub fn erase(self) {
        calls::erase(&[self.handle()]);
    }
}
