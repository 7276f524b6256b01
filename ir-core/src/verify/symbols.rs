//! Functions, variables, aliases and ifuncs, apart from function bodies.

use rustc_hash::FxHashMap;

use super::Fault;
use super::attributes::Marks;
use super::context::Context;
use super::report::Checked;
use super::types::Class;
use crate::schema::{Feature, NamedConvention};
use crate::{
    AttrPlace, Const, ConstKind, DllStorage, FunctionData, Linkage, Symbol, SymbolData, SymbolKind,
    Type, TypeKind, UnnamedAddr, VariableData, Visibility,
};

impl Context<'_> {
    pub(super) fn check_symbol(&self, symbol: Symbol) -> Checked {
        let data = self.tables.symbol(symbol);
        self.check_type(data.value_type)?;
        ensure!(
            data.address_space <= Type::MAX_ADDRESS_SPACE,
            "the address space is out of range"
        );
        ensure!(
            !self.tables.symbol_name_bytes(symbol).contains(&0),
            "a name cannot hold a null byte"
        );
        self.check_linkage(symbol, data)?;
        match &data.kind {
            SymbolKind::Function(function) => self.check_function(symbol, data, function),
            SymbolKind::Variable(variable) => self.check_variable(symbol, data, variable),
            SymbolKind::Alias(aliasee) => {
                ensure!(
                    data.value_type != Type::VOID,
                    "an alias cannot have type 'void'"
                );
                let ty = self.check_constant(*aliasee)?;
                self.expect_pointer_to("the aliasee", ty, data.value_type)?;
                ensure!(
                    self.facts(ty).width == data.address_space,
                    "an alias must be in the address space of its aliasee"
                );
                ensure!(
                    matches!(
                        self.tables.const_kind(*aliasee),
                        ConstKind::Symbol(_) | ConstKind::Expr(_)
                    ),
                    "the aliasee must be a symbol or a constant expression"
                );
                Ok(())
            }
            SymbolKind::IFunc(resolver) => {
                let ty = self.check_constant(*resolver)?;
                ensure!(
                    self.facts(ty).is_scalar(Class::Pointer),
                    "the resolver must be a pointer, but has type {}",
                    self.show(ty)
                );
                ensure!(
                    self.facts(ty).width == data.address_space,
                    "an ifunc must be in the address space of its resolver"
                );
                let is_code = |symbol| self.tables.symbol(symbol).variable().is_none();
                ensure!(
                    self.base_symbol(*resolver).is_some_and(is_code),
                    "the resolver must be a function"
                );
                Ok(())
            }
        }
    }

    fn check_linkage(&self, symbol: Symbol, data: &SymbolData) -> Checked {
        use Linkage::*;
        let (linkage, name) = (data.linkage, data.linkage.keyword());
        let is_declaration = self.tables.is_declaration(symbol);
        if is_declaration {
            ensure!(
                matches!(linkage, External | ExternWeak),
                "a declaration cannot have '{name}' linkage"
            );
        } else {
            ensure!(
                linkage != ExternWeak,
                "a definition cannot have '{name}' linkage"
            );
        }
        ensure!(
            !matches!(linkage, Common | Appending) || data.variable().is_some(),
            "only a variable can have '{name}' linkage"
        );
        ensure!(
            !linkage.is_local() || data.visibility == Visibility::Default,
            "a symbol with '{name}' linkage must have default visibility"
        );

        let is_defined_elsewhere = is_declaration || linkage == AvailableExternally;
        ensure!(
            data.comdat.is_none() || !is_defined_elsewhere,
            "a declaration cannot be in a comdat"
        );
        if data.dll_storage == Some(DllStorage::Import) {
            ensure!(is_defined_elsewhere, "a definition cannot be 'dllimport'");
            ensure!(
                !data.dso_local,
                "a 'dllimport' symbol cannot be 'dso_local'"
            );
        }
        Ok(())
    }

    fn check_function(
        &self,
        symbol: Symbol,
        data: &SymbolData,
        function: &FunctionData,
    ) -> Checked {
        let tables = self.tables;
        let signature = tables.signature(data.value_type).ok_or_else(|| {
            invalid!("a function cannot have type {}", self.show(data.value_type))
        })?;
        data.constants()
            .try_for_each(|constant| self.check_constant(constant).map(drop))?;
        let body = self.module.bodies.get(symbol);
        if let Some(intrinsic) = self.callees[symbol.index()].intrinsic {
            ensure!(body.is_none(), "an intrinsic cannot be defined");
            ensure!(
                !intrinsic.is_mistyped
                    || tables.dialect.some_read(Feature::UnusedMistypedIntrinsic),
                "the intrinsic {} does not have this signature",
                self.show_symbol(symbol)
            );
            // LLVM replaces an intrinsic's attributes by its own.
            return Ok(());
        }
        for &ty in signature.params.iter().chain([&signature.result]) {
            let is_reserved = ty == Type::METADATA
                || ty == Type::TOKEN
                || *tables.type_kind(ty) == TypeKind::X86Amx;
            ensure!(
                !is_reserved,
                "only an intrinsic can take or return {}",
                self.show(ty)
            );
        }
        self.check_attrs(function.attrs, signature.result, &signature.params)?;

        let attrs = tables.attr_list(function.attrs);
        let sets = attrs.params.iter().chain([&attrs.function]);
        let marks: Marks = sets.map(|&set| self.marks(set)).collect();
        let misplaced = marks & (Marks::IMMARG | Marks::ELEMENTTYPE | Marks::BUILTIN);
        ensure!(
            misplaced.is_empty(),
            "only a call or an intrinsic can have {}",
            misplaced.spelled()
        );
        ensure!(
            !marks.contains(Marks::JUMPTABLE) || data.unnamed_addr == Some(UnnamedAddr::Global),
            "the attribute 'jumptable' needs 'unnamed_addr'"
        );

        let first_marks = self.marks(tables.attrs_at(function.attrs, AttrPlace::Param(0)));
        ensure!(
            !first_marks.contains(Marks::SRET) || signature.result == Type::VOID,
            "a function with an 'sret' parameter must return void"
        );
        use NamedConvention::*;
        match function.calling_conv.named() {
            Some(SpirKernel | AmdgpuKernel) => ensure!(
                signature.result == Type::VOID && !signature.variadic,
                "a kernel must return void and cannot be variadic"
            ),
            Some(Fast | Cold | PtxKernel | PtxDevice) => ensure!(
                !signature.variadic,
                "a function with this calling convention cannot be variadic"
            ),
            Some(X86Intr) if tables.dialect.all_read(Feature::InterruptFrameByValue) => ensure!(
                signature.params.is_empty() || first_marks.contains(Marks::BYVAL),
                "the first parameter of an interrupt handler must be 'byval'"
            ),
            _ => {}
        }

        let Some(body) = body else {
            ensure!(
                function.personality.is_none(),
                "a declaration cannot have a personality"
            );
            return Ok(());
        };
        ensure!(
            body.entry_block().is_some(),
            "a definition needs at least one block"
        );
        ensure!(
            body.args().len() == signature.params.len(),
            "the body has {} parameters, but the function's type has {}",
            body.args().len(),
            signature.params.len()
        );
        body.args()
            .zip(&signature.params)
            .try_for_each(|(arg, &ty)| {
                self.expect_type(
                    format_args!("parameter {}", arg.index()),
                    body.arg_type(arg),
                    ty,
                )
            })
    }

    fn check_variable(
        &self,
        symbol: Symbol,
        data: &SymbolData,
        variable: &VariableData,
    ) -> Checked {
        let (tables, ty) = (self.tables, data.value_type);
        let facts = self.facts(ty);
        let is_storable = !matches!(facts.class, Class::Abstract | Class::Valueless)
            && !facts.is_scalable
            && *tables.type_kind(ty) != TypeKind::X86Amx;
        ensure!(
            is_storable,
            "a global variable cannot have type {}",
            self.show(ty)
        );
        let Some(initializer) = variable.initializer else {
            return Ok(());
        };
        self.expect_type("the initialiser", self.check_constant(initializer)?, ty)?;

        let element = if let TypeKind::Array { element, .. } = *tables.type_kind(ty) {
            Some(element)
        } else {
            None
        };
        ensure!(
            data.linkage != Linkage::Appending || element.is_some(),
            "only an array can have 'appending' linkage"
        );
        if data.linkage == Linkage::Common {
            ensure!(
                self.may_be_zero(initializer),
                "a 'common' variable must be initialised with zero"
            );
            ensure!(
                !variable.is_constant && data.comdat.is_none(),
                "a 'common' variable cannot be constant or in a comdat"
            );
        }

        let is_pointer = |ty: Type| self.facts(ty).is_scalar(Class::Pointer);
        let is_element = match tables.symbol_name_bytes(symbol) {
            b"llvm.used" | b"llvm.compiler.used" => element.is_some_and(is_pointer),
            b"llvm.global_ctors" | b"llvm.global_dtors" => {
                let fields = element
                    .and_then(|element| tables.struct_body(element))
                    .map(|body| &body.fields[..]);
                match fields {
                    Some(&[Type::I32, function, key]) => is_pointer(function) && is_pointer(key),
                    Some(&[Type::I32, function]) => is_pointer(function),
                    _ => false,
                }
            }
            _ => return Ok(()),
        };
        ensure!(
            data.linkage == Linkage::Appending,
            "{} must have 'appending' linkage",
            self.show_symbol(symbol)
        );
        ensure!(
            is_element,
            "{} cannot have type {}",
            self.show_symbol(symbol),
            self.show(ty)
        );
        Ok(())
    }

    /// False only for a constant that certainly is not zero.
    fn may_be_zero(&self, constant: Const) -> bool {
        let may_be_zero = |&constant: &Const| match self.tables.const_kind(constant) {
            ConstKind::Int(value) => *value == 0,
            ConstKind::WideInt(words) => words[..] == [0],
            ConstKind::Float(bits) => *bits == [0, 0],
            ConstKind::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
            kind => !matches!(
                kind,
                ConstKind::Undef
                    | ConstKind::Poison
                    | ConstKind::Symbol(_)
                    | ConstKind::BlockAddress { .. }
            ),
        };
        match self.tables.const_kind(constant) {
            ConstKind::Aggregate(members) => members.iter().all(may_be_zero),
            _ => may_be_zero(&constant),
        }
    }

    /// Checks that each alias leads to a definition.
    pub(super) fn check_aliases(&self) -> Vec<Fault> {
        let tables = self.tables;
        let mut first_reached_from = FxHashMap::default();
        let mut check = |alias: Symbol| {
            let Some(target) = self.alias_target(alias) else {
                return Ok(());
            };
            if tables.symbol(alias).linkage == Linkage::AvailableExternally {
                ensure!(
                    tables.symbol(target).linkage == Linkage::AvailableExternally,
                    "an 'available_externally' alias must point to a symbol that is so too"
                );
            } else {
                let is_defined = !tables.is_declaration(target)
                    && tables.symbol(target).linkage != Linkage::AvailableExternally;
                ensure!(
                    is_defined,
                    "an alias must point to a definition, which {} is not",
                    self.show_symbol(target)
                );
            }
            if matches!(tables.symbol(target).kind, SymbolKind::Alias(_)) {
                ensure!(
                    !crate::analysis::is_interposable(tables, tables.symbol(target)),
                    "an alias cannot point to the interposable alias {}",
                    self.show_symbol(target)
                );
            }
            for link in std::iter::successors(Some(alias), |&link| self.alias_target(link)) {
                if let Some(&start) = first_reached_from.get(&link) {
                    ensure!(start != alias, "the aliases form a cycle");
                    break;
                }
                first_reached_from.insert(link, alias);
            }
            Ok(())
        };
        tables
            .symbols()
            .filter_map(|symbol| Some(check(symbol).err()?.at_symbol(tables, symbol)))
            .collect()
    }

    /// The symbol that an alias leads to in one step.
    fn alias_target(&self, alias: Symbol) -> Option<Symbol> {
        let SymbolKind::Alias(aliasee) = self.tables.symbol(alias).kind else {
            return None;
        };
        self.base_symbol(aliasee)
    }

    /// The symbol under the casts and offsets of an address.
    fn base_symbol(&self, address: Const) -> Option<Symbol> {
        let bases = std::iter::successors(Some(address), |&constant| {
            self.tables.const_kind(constant).operands().first().copied()
        });
        self.tables.const_as_symbol(bases.last()?)
    }
}
