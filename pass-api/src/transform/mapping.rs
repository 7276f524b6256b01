//! The value mapper: cloning code, replacing constants and types, and importing IR text.

use passmill_abi::{Handle, Pair};
use rustc_hash::FxHashMap;

use crate::boundary::calls;
use crate::ir::{Entity, handles};
use crate::{Block, Builder, Constant, Function, Instruction, Module, Symbol, Type, Value};

/// Values, each with what stands for it in a copy.
#[derive(Clone, Debug, Default)]
pub struct ValueMap {
    /// In the order of insertion, which unlike that of a hash map is the same in every run.
    pairs: Vec<Pair>,
    positions: FxHashMap<Handle, usize>,
}

impl ValueMap {
    /// An empty map.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets `to` stand for `from`.
    pub fn insert(&mut self, from: impl Into<Value>, to: impl Into<Value>) {
        self.add(Pair {
            from: from.into().handle(),
            to: to.into().handle(),
        });
    }

    /// What stands for `from`, if anything does.
    pub fn get(&self, from: impl Into<Value>) -> Option<Value> {
        self.find(from.into())
    }

    /// What stands for `from`, or else `from` itself.
    pub fn get_or_same(&self, from: impl Into<Value>) -> Value {
        let from = from.into();
        self.get(from).unwrap_or(from)
    }

    fn find<E: Entity>(&self, from: E) -> Option<E> {
        self.positions
            .get(&from.handle())
            .map(|&position| E::wrap(self.pairs[position].to))
    }

    fn add(&mut self, pair: Pair) {
        let position = *self.positions.entry(pair.from).or_insert(self.pairs.len());
        match self.pairs.get_mut(position) {
            Some(old) => *old = pair,
            None => self.pairs.push(pair),
        }
    }

    /// Records the host's copies, and returns those of `originals`.
    fn record<E: Entity>(&mut self, copies: Vec<Pair>, originals: &[E]) -> Vec<E> {
        copies.into_iter().for_each(|pair| self.add(pair));
        let copy = |&original| self.find(original).expect("the host copies every original");
        originals.iter().map(copy).collect()
    }
}

/// Copies instructions to the builder's position, which may be in another function.
///
/// The copies use each other and the replacements in `map`, to which they are added.
pub fn clone_instructions(
    originals: &[Instruction],
    map: &mut ValueMap,
    builder: &Builder,
) -> Vec<Instruction> {
    let pairs = calls::clone_code(
        &handles(originals.iter().copied()),
        &map.pairs,
        builder.place(),
    );
    let copies = map.record(pairs, originals);
    copies
        .last()
        .into_iter()
        .for_each(|&last| builder.advance_past(last));
    copies
}

/// Copies blocks to the end of `function`, their own or another.
///
/// The copies use each other and the replacements in `map`, to which they and their instructions
/// are added. Phis outside them are not updated.
pub fn clone_blocks(originals: &[Block], map: &mut ValueMap, function: Function) -> Vec<Block> {
    let pairs = calls::clone_code(
        &handles(originals.iter().copied()),
        &map.pairs,
        function.end(),
    );
    map.record(pairs, originals)
}

/// Adds a copy of a function, with debug information of its own. For module passes.
///
/// A parameter that `map` replaces is left out of the copy's signature. The copy's arguments,
/// blocks and instructions are added to `map`.
pub fn clone_function(original: Function, name: impl AsRef<[u8]>, map: &mut ValueMap) -> Function {
    let pairs = calls::clone_function(original.handle(), name.as_ref(), &map.pairs);
    pairs.iter().skip(1).for_each(|&pair| map.add(pair));
    Function::wrap(pairs.first().expect("the host lists the function first").to)
}

/// Replaces each first constant or symbol by the second, which has its type, all at once.
///
/// It does what [`Value::replace_uses`] does, but makes a constant that contains several of them
/// anew only once. A function pass changes only its own function, and what it has added.
pub fn map_constants(map: impl IntoIterator<Item = (impl Into<Constant>, impl Into<Constant>)>) {
    let map = map.into_iter().map(|(from, to)| (from.into(), to.into()));
    calls::map_constants(&pairs::<Constant>(map));
}

/// Replaces each first type by the second wherever the module stores one. For module passes.
///
/// Intrinsics get their new names, declarations that then coincide are merged, and bitcasts and
/// casts of floats that become idle are removed. If the result is ill-typed, the pass fails and
/// names the instruction.
pub fn map_types(_module: Module, map: impl IntoIterator<Item = (Type, Type)>) {
    calls::map_types(&pairs(map));
}

/// [`map_types`] with a rule for constants, without which `half` cannot become `float`.
///
/// `rule` gets each integer, float and string of bytes whose type changes, with its new type, and
/// gives a constant of that type. With `None` it leaves the constant to [`map_types`]. It may be
/// asked about constants that the module does not use. In passmill 0.1.0 this fails the pass.
pub fn map_types_with(
    _module: Module,
    map: impl IntoIterator<Item = (Type, Type)>,
    mut rule: impl FnMut(Constant, Type) -> Option<Constant>,
) {
    let types = pairs(map);
    let literals = calls::retyped_literals(&types).into_iter();
    let literals = literals.filter_map(|pair| {
        let old = Constant::wrap(pair.from);
        Some((old, rule(old, Type::wrap(pair.to))?))
    });
    calls::map_types_with(&types, &pairs(literals));
}

fn pairs<E: Entity>(map: impl IntoIterator<Item = (E, E)>) -> Vec<Pair> {
    let pair = |(from, to): (E, E)| Pair {
        from: from.handle(),
        to: to.handle(),
    };
    map.into_iter().map(pair).collect()
}

/// What becomes of OpenCL and SPIR-V handles when pointers lose their pointees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Handles {
    /// Bare pointers.
    Pointers,
    /// Target extension types, which need LLVM 16. One that is used as a pointer stays one.
    TargetTypes,
}

/// Makes every pointer opaque, and translates what the LLVM that reads the output would then
/// refuse. For module passes.
///
/// Types, constants and instructions that the pass holds may be out of use afterwards. If the
/// module cannot be translated, or the host is passmill 0.1.0, the pass fails.
pub fn make_pointers_opaque(module: Module, handles: Handles) {
    if module.has_typed_pointers() {
        calls::make_opaque(handles == Handles::TargetTypes);
    }
}

/// Adds the contents of a module in text or bitcode, and returns the symbols that it defines. For
/// module passes.
///
/// Declarations on either side are resolved by name, and the IR is translated for this module's
/// LLVM. It binds to a local symbol of the module only if this pass has added
/// it, named it or looked it up by that name.
pub fn import_text(_module: Module, text: impl AsRef<[u8]>) -> Vec<Symbol> {
    calls::import_text(text.as_ref())
}
