//! Sending edges past a block that only decides where to go, when the edge tells where that is.

use passmill_api::pattern::{any, icmp, one_use};
use passmill_api::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Visits each block before those that lead to it, so that an edge goes to its last target at once.
/// Unless it `may_decide`, no edge goes past a conditional branch.
pub(super) fn sweep_up(order: &[Block], may_decide: &dyn Fn() -> bool) -> bool {
    let mut sweep = Sweep {
        ranks: order.iter().copied().zip(0..).collect(),
        may_decide,
        entries: FxHashMap::default(),
        indexed: FxHashSet::default(),
    };
    let bypassed = order
        .iter()
        .skip(1)
        .rev()
        .filter_map(|&block| sweep.bypass(block));
    bypassed.count() > 0
}

/// How a block that does nothing else picks its successor.
enum Way {
    Always(Block),
    /// By the value of a phi, and otherwise to the last block.
    By(Phi, FxHashMap<Value, Block>, Block),
}

impl Way {
    fn of(block: Block, end: Instruction) -> Option<Way> {
        // Without a phi it can only be empty, and most blocks are ruled out by that.
        let first = match block.first()? {
            first if first == end => first,
            first if first.opcode() == Opcode::PHI && !block.is_pad() => {
                block.first_insertion_point()?
            }
            _ => return None,
        };
        let own_phi = |value: Value| value.as_phi().filter(|phi| phi.block() == block);
        if let Some(switch) = end.as_switch().filter(|_| first == end) {
            let phi = own_phi(switch.operand(0))?;
            let cases = switch
                .cases()
                .into_iter()
                .map(|(case, to)| (case.into(), to));
            return Some(Way::By(phi, cases.collect(), switch.default_target()));
        }
        let Some(condition) = end.branch_condition() else {
            return (first == end && end.opcode() == Opcode::BR)
                .then(|| Way::Always(end.successors()[0]));
        };
        let (predicate, phi, constant) = match own_phi(condition) {
            Some(phi) if first == end => (Predicate::NE, phi, Constant::bool(false).into()),
            _ if condition != first.into() || first.next() != Some(end) => return None,
            _ => one_use(icmp(own_phi, any))(condition).filter(|it| is_number(it.2))?,
        };
        let (equal, unequal) = match (predicate, &end.successors()[..]) {
            (Predicate::EQ, &[then, otherwise]) | (Predicate::NE, &[otherwise, then]) => {
                (then, otherwise)
            }
            _ => return None,
        };
        Some(Way::By(
            phi,
            FxHashMap::from_iter([(constant, equal)]),
            unequal,
        ))
    }
}

/// Whether it is a constant that differs from every other such.
fn is_number(value: Value) -> bool {
    value
        .as_constant()
        .is_some_and(|it| it.constant_kind() == ConstantKind::INTEGER || it.is_zero())
}

struct Sweep<'a> {
    /// Positions in reverse post-order, against which only back edges go.
    ranks: FxHashMap<Block, usize>,
    may_decide: &'a dyn Fn() -> bool,
    /// The entries of the phis in `indexed`, since to search a phi for each edge is quadratic.
    entries: FxHashMap<(Phi, Block), Value>,
    indexed: FxHashSet<Phi>,
}

impl Sweep<'_> {
    /// `None` if every edge still goes to the block.
    fn bypass(&mut self, block: Block) -> Option<()> {
        let end = block.terminator()?;
        let way = Way::of(block, end)
            .filter(|way| matches!(way, Way::Always(_)) || (self.may_decide)())?;
        let (edges, phis) = (util::edges_into(block), block.phis());
        // Loops keep their headers and their latches, and with those their shape and their hints.
        let precedes = |a: Block, b: Block| {
            self.ranks
                .get(&a)
                .zip(self.ranks.get(&b))
                .is_some_and(|(a, b)| a < b)
        };
        let is_inner = edges.iter().all(|edge| precedes(edge.0, block))
            && end.successors().into_iter().all(|to| precedes(block, to));
        if !is_inner || block.is_address_taken() || !phis.iter().all(|&phi| ends_here(phi, block)) {
            return None;
        }
        let mut outputs = FxHashMap::<Block, Vec<(Phi, Value)>>::default();
        let mut seen = FxHashSet::default();
        for (phi, index) in util::phi_entries_from(block)
            .into_iter()
            .filter(|it| seen.insert(it.0))
        {
            outputs
                .entry(phi.block())
                .or_default()
                .push((phi, phi.operand(index)));
        }

        let route = |&(from, edge): &(Block, Use)| {
            // Older LLVMs refuse a `callbr` that has one block twice.
            let is_free =
                util::can_redirect(edge) && from.terminator()?.opcode() != Opcode::CALL_BR;
            let target = self.target(&way, from).filter(|_| is_free)?;
            let mut values = outputs.get(&target).cloned().unwrap_or_default();
            for (phi, value) in &mut values {
                if let Some(own) = value.as_phi().filter(|own| own.block() == block) {
                    *value = self.entry(own, from)?;
                }
                // A phi has one value for all edges from one block.
                self.entry(*phi, from)
                    .is_none_or(|it| it == *value)
                    .then_some(())?;
            }
            Some((from, edge, target, values))
        };
        let routes: Vec<_> = edges.iter().filter_map(route).collect();
        let is_emptied = routes.len() == edges.len();
        let is_good = !routes.is_empty() && (is_emptied || matches!(way, Way::By(..)));
        (is_good && transform::may_rewrite(block)).then_some(())?;

        let (mut sources, mut targets) = (Vec::new(), FxHashSet::default());
        for (from, edge, target, values) in routes {
            if targets.insert(target) {
                util::forget_debug_values(block, target);
            }
            edge.set(target);
            for (phi, value) in values {
                phi.add_incoming(value, from);
                self.entries.insert((phi, from), value);
            }
            sources.push(from);
        }
        if is_emptied {
            util::branch_only_to(block, None);
            block.erase();
            return Some(());
        }
        let sources: FxHashSet<Block> = sources.into_iter().collect();
        for phi in phis {
            let mut incoming = phi.incoming();
            incoming.retain(|(_, from)| !sources.contains(from));
            phi.set_incoming(&incoming);
        }
        Some(())
    }

    fn target(&mut self, way: &Way, from: Block) -> Option<Block> {
        match way {
            Way::Always(target) => Some(*target),
            Way::By(phi, cases, otherwise) => {
                let value = self.entry(*phi, from).filter(|&it| is_number(it))?;
                Some(*cases.get(&value).unwrap_or(otherwise))
            }
        }
    }

    fn entry(&mut self, phi: Phi, from: Block) -> Option<Value> {
        if self.indexed.insert(phi) {
            let incoming = phi.incoming().into_iter();
            self.entries
                .extend(incoming.map(|(value, from)| ((phi, from), value)));
        }
        self.entries.get(&(phi, from)).copied()
    }
}

/// Whether a phi is used only in its block and on the edges that leave it.
fn ends_here(phi: Phi, block: Block) -> bool {
    phi.uses()
        .into_iter()
        .all(|place| match place.user.as_phi() {
            Some(user) => user.block_of_operand(place.index) == block,
            None => place
                .user
                .as_instruction()
                .is_some_and(|user| user.block() == block),
        })
}
