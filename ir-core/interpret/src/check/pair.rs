//! How the symbols of two modules relate.
//!
//! A compiler that sees a whole module knows much about what only that module can name: what a
//! variable ever holds, whether it is read, and with what a function is called. A generated input
//! must not contradict such knowledge. So a local variable holds its initialiser, and is not
//! compared, unless it has come through in a way that shows that nothing was known.

use passmill_ir::data_layout::DataLayout;
use passmill_ir::schema::Access;
use passmill_ir::{
    Module, Opcode, Symbol, SymbolKind, Tables, TypeKind, UnnamedAddr, Value, ValueKind, effects,
};

use super::fingerprint::Fingerprinter;
use super::survey::{Survey, base};
use super::{Options, Scope};
use crate::program::{Conduct, Contents, Exposure, Home, Program, Sharing, Side, Standing};
use crate::world::INPUT_SIZE;

/// Two modules: before, and after.
pub(super) struct Pair<'m> {
    pub(super) modules: [&'m Module; 2],
    pub(super) surveys: [Survey<'m>; 2],
    pub(super) options: &'m Options,
    layouts: [DataLayout; 2],
    have_one_layout: bool,
    /// A constructor may have been run by the compiler, so that the initialisers differ.
    have_same_constructors: bool,
    /// Targets know which address spaces overlap and which are constant, and the interpreter not.
    pub(super) has_address_spaces: bool,
}

impl<'m> Pair<'m> {
    pub(super) fn new(modules: [&'m Module; 2], options: &'m Options) -> Self {
        let texts = modules.map(|it| {
            it.tables
                .header
                .data_layout
                .as_deref()
                .filter(|it| !it.is_empty())
        });
        // LLVM gives a module without a layout that of its target.
        let layout = |own: Option<&[u8]>| {
            let stated = own
                .or(texts[0])
                .or(texts[1])
                .and_then(|it| DataLayout::parse(it).ok());
            stated
                .or_else(|| options.layout.clone())
                .unwrap_or_default()
        };
        let constructors = modules.map(|module| {
            let list = module.tables.find_symbol("llvm.global_ctors")?;
            module
                .tables
                .member_count(module.tables.symbol(list).value_type)
                .filter(|&it| it > 0)
        });
        let has_address_spaces = |tables: &Tables| {
            let mut types = (0..tables.type_count()).filter_map(|it| tables.type_from_index(it));
            types.any(|ty| tables.address_space(ty).is_some_and(|space| space != 0))
        };
        Self {
            modules,
            surveys: modules.map(Survey::of),
            options,
            layouts: texts.map(layout),
            have_one_layout: texts[0] == texts[1] || texts.contains(&None),
            have_same_constructors: constructors[0] <= constructors[1],
            has_address_spaces: has_address_spaces(&modules[0].tables),
        }
    }

    pub(super) fn tables(&self, side: usize) -> &'m Tables {
        &self.modules[side].tables
    }

    /// The symbol of the same name and kind on the other side.
    pub(super) fn counterpart(&self, side: usize, symbol: Symbol) -> Option<Symbol> {
        let (own, other) = (self.tables(side), self.tables(1 - side));
        let found = other.find_symbol(own.bytes(own.symbol_name(symbol)?))?;
        let kind = |tables: &Tables, symbol| std::mem::discriminant(&tables.symbol(symbol).kind);
        (kind(own, symbol) == kind(other, found)).then_some(found)
    }

    pub(super) fn program(&self, side: usize) -> Program<'m> {
        let other = (!self.have_one_layout).then(|| self.layouts[1 - side].clone());
        let mut printers = self.modules.map(Fingerprinter::new);
        let standing = |symbol| {
            let mut symbols = [self.counterpart(side, symbol); 2];
            symbols[side] = Some(symbol);
            Standing {
                home: self.home(side, symbol, symbols, &mut printers),
                conduct: self.conduct(side, symbol, symbols),
            }
        };
        let role = [Side::Before, Side::After][side];
        Program::new(
            self.modules[side],
            role,
            self.layouts[side].clone(),
            other,
            standing,
        )
    }

    /// Whether it holds of the symbol on each side that has it.
    fn all(&self, symbols: [Option<Symbol>; 2], holds: impl Fn(usize, Symbol) -> bool) -> bool {
        (0..2).all(|side| symbols[side].is_none_or(|symbol| holds(side, symbol)))
    }

    fn conduct(&self, side: usize, symbol: Symbol, symbols: [Option<Symbol>; 2]) -> Conduct {
        let tables = self.tables(side);
        let is_declared = |side, symbol| self.tables(side).is_declaration(symbol);
        let is_on_both = !symbols.contains(&None);
        let is_defined = self.modules[side].bodies.get(symbol).is_some();
        if is_defined && (self.options.scope == Scope::Module || !is_on_both) {
            return Conduct::Runs;
        }
        if !self.all(symbols, |side, other| {
            is_declared(side, other) != is_defined
        }) {
            return Conduct::Unmodelled("a function that only one side defines");
        }
        if symbols[0].is_none()
            && (self.options.may_add_calls || tables.symbol_name(symbol).is_none())
        {
            return Conduct::Unmodelled("a call that was added on purpose");
        }
        let may_write = |side: usize, symbol| {
            let memory = effects::memory_of_function(self.tables(side), symbol);
            memory.anywhere().contains(Access::WRITE)
                && !self.surveys[side].uses(symbol).is_called_as_pure
        };
        match self.all(symbols, may_write) {
            true => Conduct::Unknown,
            false => Conduct::Pure,
        }
    }

    fn home(
        &self,
        side: usize,
        symbol: Symbol,
        symbols: [Option<Symbol>; 2],
        printers: &mut [Fingerprinter<'_>; 2],
    ) -> Home {
        let data = |side, symbol| self.tables(side).symbol(symbol);
        let is_declared = |side, symbol| self.tables(side).is_declaration(symbol);
        let is_constant = |side, symbol| {
            data(side, symbol)
                .variable()
                .is_none_or(|it| it.is_constant)
        };
        let aligns = (0..2).filter_map(|side| data(side, symbols[side]?).align);
        let mut sharing = Sharing {
            symbols,
            size: 1,
            align: aligns
                .max()
                .map_or(1, |align| align.bytes().min(1 << 20) as u32),
            contents: Contents::Initial,
            is_constant: !self.all(symbols, |side, symbol| !is_constant(side, symbol)),
            exposure: Exposure::Always,
        };
        let is_on_both = !symbols.contains(&None);
        let is_only_declared =
            self.all(symbols, is_declared) && self.tables(side).symbol_name(symbol).is_some();
        if !matches!(data(side, symbol).kind, SymbolKind::Variable(_)) {
            return if is_on_both || is_only_declared {
                Home::Shared(sharing)
            } else {
                Home::Own
            };
        }
        let sizes = [0, 1].map(|side| {
            let ty = data(side, symbols[side]?).value_type;
            let bits = self.layouts[side]
                .size_in_bits(self.tables(side), ty)?
                .fixed()?;
            Some((
                bits,
                self.layouts[side]
                    .alloc_size(self.tables(side), ty)?
                    .fixed()?,
            ))
        });
        let size = sizes
            .into_iter()
            .flatten()
            .map(|(_, bytes)| bytes)
            .max()
            .unwrap_or(0);
        sharing.size = match size {
            0 if is_only_declared => INPUT_SIZE,
            ..0x1000_0000 => size as u32,
            _ => return Home::Unmodelled("an object of over 256 MiB"),
        };
        if is_only_declared {
            sharing.contents = Contents::Generated;
            return Home::Shared(sharing);
        }
        if !self.all(symbols, |side, symbol| !is_declared(side, symbol)) {
            return Home::Unmodelled("a variable that only one side defines");
        }

        let is_open = self.options.scope == Scope::Functions
            || (!self.options.is_whole_program
                && self.all(symbols, |side, symbol| {
                    !data(side, symbol).linkage.is_local()
                }));
        let is_alike = is_on_both && sizes[0] == sizes[1];
        if is_open && is_alike && !sharing.is_constant {
            sharing.contents = match self.have_same_constructors {
                true => Contents::Either,
                false => Contents::Generated,
            };
            return Home::Shared(sharing);
        }
        if !self.have_same_constructors && symbols[0].is_some_and(|it| !is_constant(0, it)) {
            return Home::Unmodelled("a variable that a constructor may set");
        }
        let [Some(before), Some(after)] = symbols else {
            return Home::Own;
        };
        if !is_alike || sharing.is_constant {
            // Only a constant whose address matters stays where it is.
            let is_pinned = |side, symbol| {
                let data = data(side, symbol);
                !data.linkage.is_local() && data.unnamed_addr != Some(UnnamedAddr::Global)
            };
            let is_shared =
                is_alike && self.all(symbols, is_pinned) && self.all(symbols, is_constant);
            return if is_shared {
                Home::Shared(sharing)
            } else {
                Home::Own
            };
        }
        let uses = self.surveys[1].uses(after);
        if !uses.escapes && !uses.access.contains(Access::READ) {
            return Home::Own;
        }
        let initializers = [(0, before), (1, after)].map(|(side, symbol)| {
            data(side, symbol)
                .variable()?
                .initializer
                .map(|it| printers[side].constant(it))
        });
        let is_aggregate = matches!(
            self.tables(1).type_kind(data(1, after).value_type),
            TypeKind::Array { .. } | TypeKind::Struct(_) | TypeKind::Named(_)
        );
        if initializers[0] == initializers[1]
            && (uses.escapes || (is_aggregate && uses.access.is_all()))
        {
            sharing.contents = Contents::Either;
        }
        sharing.exposure = Exposure::AtReturn;
        Home::Shared(sharing)
    }

    /// Whether a compiler must assume that a function has callers that it cannot see.
    pub(super) fn is_open(&self, functions: [Symbol; 2]) -> bool {
        self.options.scope == Scope::Functions
            || (0..2).all(|side| self.is_open_on(side, functions[side]))
    }

    fn is_open_on(&self, side: usize, function: Symbol) -> bool {
        let uses = self.surveys[side].uses(function);
        let is_exported = !self.tables(side).symbol(function).linkage.is_local();
        uses.is_mentioned
            || (is_exported && (!self.options.is_whole_program || uses.calls.is_empty()))
    }

    /// Whether some call in After uses the result of a function.
    pub(super) fn is_result_used(&self, function: Symbol) -> bool {
        let mut calls = self.surveys[1].uses(function).calls.iter();
        calls.any(|&(caller, call)| {
            self.modules[1]
                .bodies
                .get(caller)
                .is_some_and(|it| it.has_uses(call))
        })
    }

    /// Whether a compiler can know nothing of a parameter in Before, since some call passes what
    /// comes straight from outside and is never tested.
    pub(super) fn is_unconstrained(&self, function: Symbol, position: usize, depth: u32) -> bool {
        let (tables, bodies) = (self.tables(0), &self.modules[0].bodies);
        let is_arbitrary = |&(caller, call)| {
            let body = bodies.get(caller)?;
            let &value: &Value = body.call_args(tables, call).get(position)?;
            let is_test = |user| {
                matches!(
                    body.opcode(user),
                    Opcode::ICmp | Opcode::Switch | Opcode::Store
                )
            };
            let comes_from_outside = match value.kind() {
                ValueKind::Arg(arg) => {
                    self.is_open_on(0, caller)
                        || (depth > 0 && self.is_unconstrained(caller, arg.index(), depth - 1))
                }
                ValueKind::Inst(inst) if body.opcode(inst) == Opcode::Load => {
                    let object = base(tables, body, body.operands(inst)[0]);
                    !effects::may_generate_poison(tables, body, inst)
                        && object.as_const().is_none()
                        && object
                            .as_inst()
                            .is_none_or(|it| body.opcode(it) == Opcode::Load)
                }
                _ => false,
            };
            Some(comes_from_outside && !body.uses(value).any(|it| is_test(it.user)))
        };
        let mut calls = self.surveys[0].uses(function).calls.iter().take(8);
        calls.any(|call| is_arbitrary(call) == Some(true))
    }
}
