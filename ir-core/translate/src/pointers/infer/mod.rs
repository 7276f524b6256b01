//! Guesses what opaque pointers point to.
//!
//! Each function is looked at by itself, on all cores: loads, stores and GEPs give its pointers
//! [shapes](shape), and phis and the like [join](graph) them. Pointers that pass through one field,
//! parameter or result then [vote](votes) on its pointee, across functions and in module order.
//! Last, each class is [given a type](types). An optimiser leaves only offsets in bytes of most
//! structs, so those are made anew.
//!
//! Nothing depends on a guess being right, since every operand that does not fit is cast.

mod graph;
mod mangled;
mod sets;
mod shape;
mod types;
mod uses;
mod votes;

use passmill_ir::map::casts::stated_pointee;
use passmill_ir::{Const, ConstKind, Inst, Module, Symbol, SymbolKind, Tables, Type, TypeKind};
use rustc_hash::FxHashSet;

use super::sizes::Sizes;
use super::typed::Plain;
use super::{Pointees, is_pointer, read_bodies};
use crate::Route;
use graph::{Demand, Graph, Holder};
use mangled::Mangled;
use shape::{Node, Shape, Slot};
use types::Namer;
use uses::{Position, Uses};
use votes::{Round, Vote};

/// What each pointer should point to.
pub(super) struct Guesses {
    /// By node.
    pointees: Vec<Type>,
    /// By symbol: the type of what is at its address.
    value_types: Vec<Type>,
    /// By function: how many nodes are in front of its own, and the node of each instruction.
    values: Vec<Option<(usize, Vec<Option<Node>>)>>,
}

impl Guesses {
    /// The type of a function, or of what is at a symbol's address.
    pub(super) fn value_type(&self, symbol: Symbol) -> Type {
        self.value_types[symbol.index()]
    }

    /// What the result of an instruction of `function` should point to.
    #[inline]
    pub(super) fn of_inst(&self, function: Symbol, inst: Inst) -> Type {
        let values = self.values[function.index()].as_ref();
        let node =
            values.and_then(|(start, it)| Some(it.get(inst.index()).copied()??.after(*start)));
        node.map_or(Type::I8, |node| self.pointees[node.index()])
    }
}

/// Guesses, and gives the named structs their typed fields. The dialect has typed pointers
/// already, and the rest of the module has not.
pub(super) fn guess(module: &mut Module, route: &Route, plain: &Plain) -> Guesses {
    let tables = &*module.tables;
    let is_inferred = route.pointers.pointees == Pointees::Inferred;
    let (sizes, mangled) = (Sizes::new(tables), Mangled::of(tables));
    let mut solver = Solver {
        graph: Graph::new(tables, &sizes),
        mangled: &mangled,
        symbols: vec![None; tables.symbol_count()],
    };
    tables.symbols().for_each(|symbol| solver.declare(symbol));
    let mut values = Vec::new();
    values.resize_with(tables.symbol_count(), || None);
    if is_inferred {
        let uses = |body: &_| Uses::of(Graph::new(tables, &sizes), &mangled, body);
        for (function, uses) in read_bodies(module, route, |body| (body.function(), uses(body))) {
            values[function.index()] = Some(solver.absorb(uses));
        }
        solver.solve();
    }

    let winners = solver.graph.winners();
    let (symbols, classes) = (solver.symbols, solver.graph.classes);
    let mut namer = Namer::new(&mut module.tables, plain, &sizes, classes, winners);
    let value_type = |(index, declared): (usize, Option<Declared>)| match declared {
        Some(declared) => namer.type_of(&declared.shape),
        None => namer.plain_value_type(index),
    };
    let value_types = symbols.into_iter().enumerate().map(value_type).collect();
    Guesses {
        value_types,
        pointees: namer.finish(),
        values,
    }
}

/// The innermost element of arrays, which is what a pointer to them is mostly used as.
#[inline]
fn element_of(tables: &Tables, mut ty: Type) -> Type {
    while let TypeKind::Array { element, .. } = *tables.type_kind(ty) {
        ty = element;
    }
    ty
}

/// Whether the pointers in a symbol's signature can be other than `i8*`. LLVM knows library
/// functions by their types, so those of a declaration are what its name states.
#[inline]
fn has_inferred_signature(tables: &Tables, symbol: Symbol) -> bool {
    !tables.is_declaration(symbol) || tables.symbol_name_bytes(symbol).starts_with(b"_Z")
}

/// A symbol's node, and its own shape. Its class may come to have another.
#[derive(Clone)]
struct Declared {
    node: Node,
    shape: Shape,
}

struct Solver<'a> {
    graph: Graph<'a>,
    mangled: &'a Mangled,
    /// By symbol.
    symbols: Vec<Option<Declared>>,
}

impl Solver<'_> {
    fn declare(&mut self, symbol: Symbol) {
        let tables = self.graph.tables;
        let ty = tables.symbol(symbol).value_type;
        if tables.symbol_name_bytes(symbol).starts_with(b"llvm.") {
            return;
        }
        let (node, shape) = if tables.signature(ty).is_some() {
            let shape = Shape::Code(ty, self.signature_slots(symbol));
            (self.graph.add(shape.clone()), shape)
        } else {
            let element = element_of(tables, ty);
            let slot = is_pointer(tables, element)
                .then(|| self.graph.add_slot(None))
                .flatten();
            let node = self.graph.add(Shape::Repeated(element, slot));
            (node, Shape::Repeated(ty, slot))
        };
        self.symbols[symbol.index()] = Some(Declared { node, shape });
    }

    fn signature_slots(&mut self, symbol: Symbol) -> Box<[Slot]> {
        let tables = self.graph.tables;
        let data = tables.symbol(symbol);
        let attrs = data.function().map(|it| it.attrs).unwrap_or_default();

        let is_main = tables.symbol_name_bytes(symbol) == b"main";
        let is_open = has_inferred_signature(tables, symbol);
        let slot = |(position, ty): (usize, Type)| {
            let stated = position.checked_sub(1).and_then(|param| {
                let of_main = is_main.then_some(Type::PTR);
                let mangled = self.mangled.pointee(symbol, param);
                stated_pointee(tables, attrs, param).or(mangled).or(of_main)
            });
            let is_known = is_pointer(tables, ty) && (is_open || stated.is_some());
            let slot = is_known.then(|| self.graph.add_slot(None))?;
            if let Some(pointee) = stated {
                let node = self.graph.add(Shape::Repeated(pointee, None));
                self.graph.vote(slot, node, Vote::STATED);
            }
            slot
        };
        let signature = tables.signature(data.value_type).into_iter();
        let types = signature.flat_map(|it| std::iter::once(&it.result).chain(&it.params));
        types.copied().enumerate().map(slot).collect()
    }

    fn address(&self, symbol: Symbol) -> Option<Node> {
        Some(self.symbols[symbol.index()].as_ref()?.node)
    }

    fn slot(&self, (function, position): Position) -> Slot {
        match &self.symbols[function.index()].as_ref()?.shape {
            Shape::Code(_, slots) => *slots.get(position)?,
            _ => None,
        }
    }

    fn absorb(&mut self, uses: Uses) -> (usize, Vec<Option<Node>>) {
        let start = self.graph.absorb(uses.classes);
        for (node, position) in uses.passed {
            self.graph.vote(self.slot(position), node.after(start), 1);
        }
        for (node, symbol) in uses.addresses {
            if let Some(address) = self.address(symbol) {
                (self.graph).join(address, node.after(start), Demand::Consistency);
            }
        }
        (start, uses.insts)
    }

    /// What has evidence is joined first, so that the rest meets shapes which tell more.
    fn solve(&mut self) {
        use Round::*;
        let mut seen = FxHashSet::default();
        for symbol in self.graph.tables.symbols() {
            self.visit_definition(symbol, &mut seen);
        }
        (self.graph).elect(&[Alike, Alike, Majority, Majority, Majority, Rest, Rest]);
    }

    /// Notes the symbols that an initialiser or an alias holds.
    fn visit_definition(&mut self, symbol: Symbol, seen: &mut FxHashSet<Const>) {
        let tables = self.graph.tables;
        let Some(declared) = &self.symbols[symbol.index()] else {
            return;
        };
        let (root, own) = match (&tables.symbol(symbol).kind, &declared.shape) {
            (SymbolKind::Variable(variable), &Shape::Repeated(_, own)) => {
                (variable.initializer, own)
            }
            (&SymbolKind::Alias(aliasee), _) => {
                if let Some(aliasee) = tables
                    .const_as_symbol(aliasee)
                    .and_then(|it| self.address(it))
                {
                    self.graph.join(declared.node, aliasee, Demand::Consistency);
                }
                return;
            }
            _ => return,
        };
        let mut pending: Vec<_> = root.map(|it| (it, Holder::Own)).into_iter().collect();
        while let Some((constant, holder)) = pending.pop() {
            match *tables.const_kind(constant) {
                ConstKind::Symbol(held) => {
                    if let Some(node) = self.address(held) {
                        let slot = self.graph.slot(holder, own);
                        self.graph.vote(slot, node, 1);
                    }
                }
                ConstKind::Aggregate(ref members) if seen.insert(constant) => {
                    let ty = tables.const_type(constant);
                    let entered = |(index, &member)| (member, holder.enter(tables, ty, index));
                    pending.extend((0..).zip(members).map(entered));
                }
                _ => {}
            }
        }
    }
}
