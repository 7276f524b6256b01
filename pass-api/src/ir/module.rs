//! The module: its symbols, its target and its dialect.

use std::ops::RangeInclusive;

use passmill_abi::{Kind, Property, TypeFlags};

use super::entity::entity;
use super::*;
use crate::boundary::calls;
use crate::{Error, Result, Text};

entity! {
    /// The module that a pass is running on.
    Module
}

/// Its contents.
impl Module {
    /// The module of the pass that this thread is running.
    pub fn current() -> Module {
        Module::wrap(calls::module())
    }

    /// Its functions in order, declared and defined.
    pub fn functions(self) -> Vec<Function> {
        self.list(Property::FUNCTIONS)
    }

    /// The functions whose bodies the pass is to work on: see [`Function::is_selected`].
    pub fn selected_functions(self) -> Vec<Function> {
        let mut functions = self.functions();
        functions.retain(|function| function.is_selected());
        functions
    }

    /// Its global variables in order.
    pub fn variables(self) -> Vec<Variable> {
        self.list(Property::VARIABLES)
    }

    /// Its aliases in order.
    pub fn aliases(self) -> Vec<Symbol> {
        self.list(Property::ALIASES)
    }

    /// Its ifuncs in order.
    pub fn ifuncs(self) -> Vec<Symbol> {
        self.list(Property::IFUNCS)
    }

    /// Its variables, functions, aliases and ifuncs.
    pub fn symbols(self) -> Vec<Symbol> {
        let kinds = [
            Property::VARIABLES,
            Property::FUNCTIONS,
            Property::ALIASES,
            Property::IFUNCS,
        ];
        kinds.into_iter().flat_map(|kind| self.list(kind)).collect()
    }

    /// Its comdats.
    pub fn comdats(self) -> Vec<Comdat> {
        self.list(Property::COMDATS)
    }

    /// Its named metadata.
    pub fn all_named_metadata(self) -> Vec<NamedMetadata> {
        self.list(Property::NAMED_METADATA)
    }

    /// Its named structs, and every other type that it uses. For module passes.
    pub fn types(self) -> Vec<Type> {
        self.list(Property::TYPES)
    }

    /// The symbol called `name`.
    pub fn symbol(self, name: impl AsRef<[u8]>) -> Option<Symbol> {
        Symbol::wrap_optional(calls::find(Kind::FUNCTION, name.as_ref()))
    }

    /// The function called `name`.
    pub fn function(self, name: impl AsRef<[u8]>) -> Option<Function> {
        self.symbol(name)?.as_function()
    }

    /// The variable called `name`.
    pub fn variable(self, name: impl AsRef<[u8]>) -> Option<Variable> {
        self.symbol(name)?.as_variable()
    }

    /// The comdat called `name`.
    pub fn comdat(self, name: impl AsRef<[u8]>) -> Option<Comdat> {
        Comdat::wrap_optional(calls::find(Kind::COMDAT, name.as_ref()))
    }

    /// The named metadata called `name`.
    pub fn named_metadata(self, name: impl AsRef<[u8]>) -> Option<NamedMetadata> {
        NamedMetadata::wrap_optional(calls::find(Kind::NAMED_METADATA, name.as_ref()))
    }

    /// Its module-level assembly.
    pub fn assembly(self) -> Text {
        self.text(Property::ASSEMBLY).unwrap_or_default()
    }

    /// Sets its module-level assembly.
    pub fn set_assembly(self, code: impl AsRef<[u8]>) {
        self.set_text(Property::ASSEMBLY, Some(code));
    }

    /// Its `source_filename`.
    pub fn source_filename(self) -> Option<Text> {
        self.text(Property::SOURCE_FILENAME)
    }

    /// Sets its `source_filename`.
    pub fn set_source_filename(self, name: impl AsRef<[u8]>) {
        self.set_text(Property::SOURCE_FILENAME, Some(name));
    }
}

/// Adding to it. A new symbol is external, and gets a suffix if its name is taken.
impl Module {
    /// Adds a function, variable, alias or ifunc with nothing in it yet.
    pub fn add_symbol(
        self,
        kind: Kind,
        name: impl AsRef<[u8]>,
        stored_type: Type,
        address_space: u32,
    ) -> Symbol {
        Symbol::wrap(calls::symbol(
            kind,
            name.as_ref(),
            stored_type.handle(),
            address_space,
        ))
    }

    /// Adds a function, which is a declaration until it gets a block.
    pub fn add_function(self, name: impl AsRef<[u8]>, function_type: Type) -> Function {
        Function::wrap(
            self.add_symbol(Kind::FUNCTION, name, function_type, self.program_space())
                .handle(),
        )
    }

    /// Adds a variable that starts as `initializer`.
    pub fn add_variable(
        self,
        name: impl AsRef<[u8]>,
        initializer: impl Into<Constant>,
    ) -> Variable {
        let initializer = initializer.into();
        let variable = self.add_symbol(Kind::VARIABLE, name, initializer.ty(), self.global_space());
        variable.set_initializer(Some(initializer));
        Variable::wrap(variable.handle())
    }

    /// The function called `name`, which is declared if there is none. To give it attributes, use
    /// [`Hook`](crate::util::Hook).
    ///
    /// A local symbol that this pass has not added, such as a user's `static`, is not the one that
    /// is meant. It gets a suffix, except in passmill 0.1.0; if it is marked as used, the pass fails.
    ///
    /// # Errors
    ///
    /// If the name belongs to anything but a function of this type, pointees aside.
    pub fn declare_function(self, name: impl AsRef<[u8]>, function_type: Type) -> Result<Function> {
        let symbol = self.declare(
            Kind::FUNCTION,
            name.as_ref(),
            function_type,
            self.program_space(),
        );
        let fits = |function: &Function| same_signature(function.function_type(), function_type);
        let function = symbol.as_function().filter(fits);
        function.ok_or_else(|| name_taken(symbol, "function", function_type))
    }

    /// The variable called `name`, which is declared if there is none. A local symbol gives way as
    /// it does for [`declare_function`](Self::declare_function).
    ///
    /// # Errors
    ///
    /// If the name belongs to anything but a variable that holds this type, pointees aside.
    pub fn declare_variable(self, name: impl AsRef<[u8]>, ty: Type) -> Result<Variable> {
        let symbol = self.declare(Kind::VARIABLE, name.as_ref(), ty, self.global_space());
        let variable = symbol.as_variable();
        let variable = variable.filter(|found| same_but_for_pointee(found.stored_type(), ty));
        variable.ok_or_else(|| name_taken(symbol, "variable", ty))
    }

    fn declare(self, kind: Kind, name: &[u8], ty: Type, address_space: u32) -> Symbol {
        (calls::declare(kind, name, ty.handle(), address_space).map(Symbol::wrap))
            .or_else(|| self.symbol(name))
            .unwrap_or_else(|| self.add_symbol(kind, name, ty, address_space))
    }

    /// The name that this module's LLVM gives an intrinsic, such as `llvm.memcpy`, when it is
    /// overloaded on `types`.
    pub fn intrinsic_name(self, base: &str, types: &[Type]) -> Text {
        calls::intrinsic_name(base.as_bytes(), &handles(types.iter().copied()))
    }

    /// The intrinsic `base` overloaded on `types`, which is declared if need be.
    pub fn declare_intrinsic(self, base: &str, types: &[Type], function_type: Type) -> Function {
        let name = self.intrinsic_name(base, types);
        self.function(&name)
            .unwrap_or_else(|| self.add_function(name, function_type))
    }

    /// The comdat called `name`, which is added if there is none. For module passes.
    pub fn declare_comdat(self, name: impl AsRef<[u8]>) -> Comdat {
        Comdat::wrap(calls::named(Kind::COMDAT, name.as_ref()))
    }

    /// The named metadata called `name`, which is added if there is none. For module passes.
    pub fn declare_named_metadata(self, name: impl AsRef<[u8]>) -> NamedMetadata {
        NamedMetadata::wrap(calls::named(Kind::NAMED_METADATA, name.as_ref()))
    }
}

fn name_taken(symbol: Symbol, wanted: &str, ty: Type) -> Error {
    let name = symbol.operand_text();
    Error::at(
        symbol,
        format_args!("`{name}` exists, and is no {wanted} of type `{ty}`"),
    )
}

fn same_but_for_pointee(a: Type, b: Type) -> bool {
    a == b || a.differs_in_pointee(b)
}

fn same_signature(a: Type, b: Type) -> bool {
    let parts = |ty: Type| {
        ty.result()
            .into_iter()
            .chain(ty.members())
            .collect::<Vec<_>>()
    };
    let (a_parts, b_parts) = (parts(a), parts(b));
    a.flags() & TypeFlags::VARIADIC == b.flags() & TypeFlags::VARIADIC
        && a_parts.len() == b_parts.len()
        && a_parts
            .into_iter()
            .zip(b_parts)
            .all(|(a, b)| same_but_for_pointee(a, b))
}

/// Its target.
impl Module {
    /// Its target triple.
    pub fn triple(self) -> Option<Text> {
        self.text(Property::TRIPLE)
            .filter(|triple| !triple.is_empty())
    }

    /// Sets its target triple, or removes it if given an empty text.
    pub fn set_triple(self, triple: impl AsRef<[u8]>) {
        self.set_text_or_none(Property::TRIPLE, triple);
    }

    /// Whether its target's object files have comdats. Those of Apple, AIX and DirectX have none.
    /// In passmill 0.1.0 this fails the pass.
    pub fn has_comdats(self) -> bool {
        self.truth(Property::HAS_COMDATS)
    }

    /// The data layout that it states.
    pub fn data_layout(self) -> Option<Text> {
        self.text(Property::DATA_LAYOUT)
    }

    /// Sets its data layout, or removes it if given an empty text.
    pub fn set_data_layout(self, layout: impl AsRef<[u8]>) {
        self.set_text_or_none(Property::DATA_LAYOUT, layout);
    }

    /// Whether types have sizes. They have none when the module has a triple and no data layout,
    /// and the configuration gives none: a pass that needs them should leave it, with a remark.
    pub fn knows_sizes(self) -> bool {
        self.truth(Property::KNOWS_SIZES)
    }

    /// Whether the data layout is big-endian.
    pub fn is_big_endian(self) -> bool {
        self.truth(Property::BIG_ENDIAN)
    }

    /// The address space of the stack.
    pub fn alloca_space(self) -> u32 {
        self.number(Property::ALLOCA_SPACE) as u32
    }

    /// The address space of functions.
    pub fn program_space(self) -> u32 {
        self.number(Property::PROGRAM_SPACE) as u32
    }

    /// The default address space of variables.
    pub fn global_space(self) -> u32 {
        self.number(Property::GLOBAL_SPACE) as u32
    }

    /// The integer widths that the target's registers have, if the data layout says.
    pub fn native_widths(self) -> Vec<u32> {
        self.numbers(Property::NATIVE_WIDTHS)
            .into_iter()
            .map(|width| width as u32)
            .collect()
    }

    /// Whether no other module calls into this one, except at its entry points.
    pub fn is_whole_program(self) -> bool {
        self.truth(Property::WHOLE_PROGRAM)
    }
}

/// Its dialect.
impl Module {
    /// The major versions of LLVM that may have to read the output.
    pub fn llvm_versions(self) -> RangeInclusive<u32> {
        self.number(Property::OLDEST_LLVM) as u32..=self.number(Property::NEWEST_LLVM) as u32
    }

    /// Whether pointers have a pointee type.
    pub fn has_typed_pointers(self) -> bool {
        self.truth(Property::TYPED_POINTERS)
    }

    /// Makes new pointer types opaque. The module pass must then call
    /// [`map_types`](crate::transform::map_types), which makes the existing ones opaque too.
    pub fn switch_to_opaque_pointers(self) {
        self.set_number(Property::TYPED_POINTERS, false);
    }

    /// Whether `freeze` may be added: no LLVM before 10 has it, or anything in its place.
    pub fn has_freeze(self) -> bool {
        *self.llvm_versions().start() >= 10
    }

    /// Whether variables are described by debug records, not by `llvm.dbg.*` calls.
    pub fn has_debug_records(self) -> bool {
        self.truth(Property::DEBUG_RECORDS)
    }
}
