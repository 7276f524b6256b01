//! Adding the phis that a variable with several definitions needs.

use rustc_hash::FxHashMap;

use crate::{Block, Builder, Constant, Phi, Text, Type, Use, Value};

/// One variable that has different values in different blocks. Asked for its value somewhere, it
/// adds the phis that merge them. On a path with no definition the value is poison.
///
/// Edges must not change while it is in use, and the phis that it added must not be erased.
#[derive(Clone, Debug)]
pub struct SsaUpdater {
    ty: Type,
    name: Text,
    definitions: FxHashMap<Block, Value>,
    at_start: FxHashMap<Block, Value>,
    pub(super) added: Vec<Phi>,
}

/// What one question has added.
#[derive(Default)]
struct Search {
    phis: Vec<Phi>,
    blocks: Vec<Block>,
}

impl SsaUpdater {
    /// A variable with no definition yet. Its phis are called `name`.
    pub fn new(ty: Type, name: impl AsRef<[u8]>) -> Self {
        Self {
            ty,
            name: name.as_ref().into(),
            definitions: FxHashMap::default(),
            at_start: FxHashMap::default(),
            added: Vec::new(),
        }
    }

    /// Says what the variable is at the end of `block`. Give all definitions before asking.
    ///
    /// # Panics
    ///
    /// If the value has another type than the variable.
    #[track_caller]
    pub fn define(&mut self, block: Block, value: impl Into<Value>) {
        let value = value.into();
        assert_eq!(value.ty(), self.ty, "a definition has the wrong type");
        self.definitions.insert(block, value);
        self.at_start.clear();
    }

    /// The value when `block` is left.
    pub fn value_at_end(&mut self, block: Block) -> Value {
        match self.definitions.get(&block) {
            Some(&value) => value,
            None => self.value_at_start(block),
        }
    }

    /// The value when `block` is entered.
    pub fn value_at_start(&mut self, block: Block) -> Value {
        let mut search = Search::default();
        self.look_back(block, &mut search);
        let mut filled = 0;
        while let Some(&phi) = search.phis.get(filled) {
            for from in phi.block().predecessors() {
                let defined = self.definitions.get(&from).copied();
                let value = defined.unwrap_or_else(|| self.look_back(from, &mut search));
                phi.add_incoming(value, from);
            }
            filled += 1;
        }
        self.remove_needless_phis(search);
        self.at_start[&block]
    }

    /// Makes an instruction's operand the value that the variable has there.
    ///
    /// # Panics
    ///
    /// If the user is no instruction.
    #[track_caller]
    pub fn rewrite(&mut self, place: Use) {
        let user = place.user.as_instruction();
        let user = user.expect("only an instruction's operand can be rewritten");
        if let Some(phi) = user.as_phi() {
            return place.set(self.value_at_end(phi.block_of_operand(place.index)));
        }
        let block = user.block();
        let local = (self.definitions.get(&block)).and_then(|value| value.as_instruction());
        match local.filter(|local| local.block() == block && local.precedes(user)) {
            Some(definition) => place.set(definition),
            None => place.set(self.value_at_start(block)),
        }
    }

    /// Follows sole predecessors to a known value, or to a join, which gets an empty phi.
    fn look_back(&mut self, mut block: Block, search: &mut Search) -> Value {
        let (poison, first) = (Constant::poison(self.ty).into(), search.blocks.len());
        let value = loop {
            if let Some(&known) = self.at_start.get(&block) {
                break known;
            }
            // This is what a walk finds that comes round again, as it can in unreachable code.
            self.at_start.insert(block, poison);
            search.blocks.push(block);
            match block.predecessors()[..] {
                [] => break poison,
                [only] => match self.definitions.get(&only) {
                    Some(&defined) => break defined,
                    None => block = only,
                },
                _ => {
                    let phi = Builder::at_end(block).phi(self.ty);
                    search.phis.push(phi);
                    break phi.into();
                }
            }
        };
        for &walked in &search.blocks[first..] {
            self.at_start.insert(walked, value);
        }
        value
    }

    /// Removes new phis that merge only one value, and names the others.
    fn remove_needless_phis(&mut self, search: Search) {
        let mut replaced = FxHashMap::<Value, Value>::default();
        let mut pending = search.phis.clone();
        while let Some(phi) = pending.pop() {
            if replaced.contains_key(&phi.into()) {
                continue;
            }
            let values = phi.incoming().into_iter().map(|(value, _)| value);
            let mut others = values.filter(|&value| value != phi.into());
            let only = (others.next()).unwrap_or_else(|| Constant::poison(self.ty).into());
            if others.all(|value| value == only) {
                // Nothing but other new phis uses it yet.
                pending.extend(
                    phi.instruction_users()
                        .iter()
                        .filter_map(|user| user.as_phi()),
                );
                replaced.insert(phi.into(), only);
                phi.replace_with(only);
            }
        }
        for block in search.blocks {
            let (mut value, mut passed) = (self.at_start[&block], Vec::new());
            while let Some(&next) = replaced.get(&value) {
                passed.push(std::mem::replace(&mut value, next));
            }
            replaced.extend(passed.into_iter().map(|phi| (phi, value)));
            self.at_start.insert(block, value);
        }
        for phi in search.phis.into_iter().filter(|phi| phi.is_live()) {
            phi.set_name(&self.name);
            self.added.push(phi);
        }
    }
}
