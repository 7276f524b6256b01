//! Turning stack slots into values.
//!
//! A slot may need a phi wherever paths from its stores meet, and those are found first. Each load
//! then takes the value of the nearest such place or store above it in the dominator tree. Only the
//! phis that some load reaches are made, so a slot costs time for its own accesses and little else.

use std::cmp::Ordering;

use passmill_abi::Side;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::debug_values::DebugVariable;
use super::frontiers::{Number, Tree};
use super::intrinsic_called;
use super::stack::is_static_alloca;
use crate::ir::Entity;
use crate::{Block, Builder, Constant, Flags, Function, Instruction, Opcode, Phi, Type, Value};

/// Promotes every slot of a function that is [`Promotable`]. Returns how many there were.
pub fn promote_allocas(function: Function) -> usize {
    let mut promoter = Promoter::new(function);
    let mut slots = function.entry().map_or(Vec::new(), Block::instructions);
    slots.retain(|slot| slot.opcode() == Opcode::ALLOCA);
    let promotable = slots.into_iter().filter_map(Promotable::of);
    promotable.map(|slot| promoter.promote(slot)).count()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Load,
    Store,
    /// The start of a lifetime, after which the contents are undefined.
    Start,
}

/// A stack slot that can become a value, with its uses as they are now.
pub struct Promotable {
    slot: Instruction,
    ty: Type,
    accesses: Vec<(Instruction, Access)>,
    /// The other lifetime markers, and the casts that lead to markers.
    rest: SmallVec<[Instruction; 4]>,
}

impl Promotable {
    /// `None` unless it is a fixed slot for one value, which apart from lifetime markers is only
    /// loaded and stored whole, neither as volatile nor atomically.
    pub fn of(slot: Instruction) -> Option<Promotable> {
        if !is_static_alloca(slot)
            || slot.flags() != Flags::NONE
            || slot.operand(0).as_u64() != Some(1)
        {
            return None;
        }
        let uses = slot.uses();
        let mut found = Promotable {
            slot,
            ty: slot.stored_type()?,
            accesses: Vec::with_capacity(uses.len()),
            rest: SmallVec::new(),
        };
        for place in uses {
            let user = Instruction::wrap(place.user.handle());
            let (access, value) = match (user.opcode(), place.index) {
                (Opcode::LOAD, _) => (Access::Load, user.into()),
                (Opcode::STORE, 1) => (Access::Store, user.operand(0)),
                (Opcode::BITCAST | Opcode::ADDR_SPACE_CAST, _) => {
                    let mut users = user.instruction_users().into_iter();
                    users.try_for_each(|marker| found.add_marker(marker))?;
                    found.rest.push(user);
                    continue;
                }
                _ => {
                    found.add_marker(user)?;
                    continue;
                }
            };
            if value.ty() != found.ty || !user.is_plain_access() {
                return None;
            }
            found.accesses.push((user, access));
        }
        Some(found)
    }

    fn add_marker(&mut self, marker: Instruction) -> Option<()> {
        let name = intrinsic_called(marker).filter(|name| name.starts_with("llvm.lifetime."))?;
        // Up to LLVM 21 a marker has a size, which is -1 for all.
        let covers = |size: u64| self.ty.store_size().is_some_and(|own| size >= own);
        match name.starts_with("llvm.lifetime.start") {
            true if marker.operand(0).as_u64().is_none_or(covers) => {
                self.accesses.push((marker, Access::Start));
            }
            _ => self.rest.push(marker),
        }
        Some(())
    }
}

/// Promotes slots of one function. Edges must not change while it is in use.
pub struct Promoter {
    tree: Tree,
    /// The last phi of a block, or its pad, behind which debug values go.
    heads: FxHashMap<Block, Instruction>,
}

impl Promoter {
    /// For a function with a body.
    pub fn new(function: Function) -> Promoter {
        Promoter {
            tree: Tree::new(function),
            heads: FxHashMap::default(),
        }
    }

    /// Replaces a slot's loads by values and phis, and erases it. The source variables that were in
    /// it get a debug value at each store and each phi.
    pub fn promote(&mut self, promotable: Promotable) {
        let Promotable {
            slot,
            ty,
            accesses,
            rest,
        } = promotable;
        let variables = DebugVariable::take_from(slot);
        let mut reached = SmallVec::<[_; 16]>::with_capacity(accesses.len());
        for &(inst, access) in &accesses {
            match self.tree.number(inst.block()) {
                Some(block) => reached.push((block, inst, access)),
                None if access == Access::Load => inst.replace_uses(Constant::poison(ty)),
                None => {}
            }
        }
        reached.sort_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| match a.1.precedes(b.1) {
                true => Ordering::Less,
                false if a.1 == b.1 => Ordering::Equal,
                false => Ordering::Greater,
            })
        });

        let mut values = Values::new(&mut self.tree, ty, &reached);
        for in_block in reached.chunk_by(|a, b| a.0 == b.0) {
            let mut current = None;
            for &(block, inst, access) in in_block {
                match access {
                    Access::Load => {
                        inst.replace_uses(*current.get_or_insert_with(|| values.at_start(block)));
                    }
                    _ => current = Some(values.written_by(inst, access)),
                }
                if let (Access::Store, Some(value)) = (access, current) {
                    variables
                        .iter()
                        .for_each(|it| it.set(&Builder::before(inst), value));
                }
            }
        }
        let phis = values.into_phis();

        let name = if phis.is_empty() {
            Default::default()
        } else {
            slot.name()
        };
        Value::erase_all(
            accesses
                .into_iter()
                .map(|it| it.0)
                .chain(rest)
                .chain([slot]),
        );
        for phi in phis.into_iter().rev() {
            if let Some(builder) = (!variables.is_empty())
                .then(|| self.behind_phis(phi.block()))
                .flatten()
            {
                variables.iter().for_each(|it| it.set(&builder, phi.into()));
            }
            match phi.simplified() {
                Some(only) => phi.replace_with(only),
                None if name.is_empty() => {}
                None => phi.set_name(&name),
            }
        }
    }

    fn behind_phis(&mut self, block: Block) -> Option<Builder> {
        let known = self.heads.get(&block).copied().filter(|it| it.is_live());
        let head = known.or_else(|| block.first_insertion_point()?.previous())?;
        self.heads.insert(block, head);
        Some(Builder::at(head.side(Side::AFTER)))
    }
}

/// A block in which a slot may get another value.
#[derive(Default)]
struct Site {
    block: Number,
    is_join: bool,
    phi: Option<Phi>,
    last_write: Option<(Instruction, Access)>,
}

/// The values that one slot has.
struct Values<'a> {
    tree: &'a Tree,
    ty: Type,
    sites: SmallVec<[Site; 4]>,
    /// From each of these blocks up to the next, the nearest site that dominates them.
    spans: SmallVec<[(Number, Option<usize>); 10]>,
    phis: Vec<Phi>,
}

impl<'a> Values<'a> {
    /// `accesses` are in the order of the tree, and of each block.
    fn new(tree: &'a mut Tree, ty: Type, accesses: &[(Number, Instruction, Access)]) -> Self {
        let mut sites = SmallVec::<[Site; 4]>::new();
        for in_block in accesses.chunk_by(|a, b| a.0 == b.0) {
            let last = in_block.iter().rfind(|it| it.2 != Access::Load);
            sites.extend(last.map(|&(block, inst, access)| Site {
                block,
                last_write: Some((inst, access)),
                ..Site::default()
            }));
        }
        // If a write comes before all other accesses, no value is needed above it.
        let scope = match (accesses.first(), accesses.last()) {
            (Some(&(first, _, access)), Some(&(last, ..)))
                if access != Access::Load && last < tree.ends[first] =>
            {
                first + 1..if first == last {
                    first
                } else {
                    tree.ends[first]
                }
            }
            _ => 0..tree.blocks.len(),
        };
        let written = sites.len();
        for join in tree.joins(sites.iter().map(|site| site.block), scope) {
            match sites[..written].binary_search_by_key(&join, |site| site.block) {
                Ok(site) => sites[site].is_join = true,
                Err(_) => sites.push(Site {
                    block: join,
                    is_join: true,
                    ..Site::default()
                }),
            }
        }
        sites.sort_unstable_by_key(|site| site.block);

        let mut spans: SmallVec<_> = smallvec![(0, None)];
        let mut open = SmallVec::<[usize; 8]>::new();
        for next in 0..=sites.len() {
            let start = sites.get(next).map_or(Number::MAX, |site| site.block);
            while let Some(end) = open.last().map(|&it| tree.ends[sites[it].block])
                && end <= start
            {
                open.pop();
                spans.push((end, open.last().copied()));
            }
            spans.push((start, Some(next)));
            open.push(next);
        }
        Self {
            tree,
            ty,
            sites,
            spans,
            phis: Vec::new(),
        }
    }

    fn site_above(&self, block: Number) -> Option<usize> {
        self.spans[self.spans.partition_point(|span| span.0 <= block) - 1].1
    }

    fn written_by(&self, inst: Instruction, access: Access) -> Value {
        match access {
            Access::Store => inst.operand(0),
            _ => Constant::undef(self.ty).into(),
        }
    }

    fn at_start(&mut self, block: Number) -> Value {
        match self.site_above(block) {
            Some(site) if self.sites[site].block == block && self.sites[site].is_join => {
                self.phi(site)
            }
            _ if block == 0 => Constant::undef(self.ty).into(),
            _ => self.at_end(self.tree.parents[block]),
        }
    }

    fn at_end(&mut self, block: Number) -> Value {
        match self
            .site_above(block)
            .map(|site| (site, self.sites[site].last_write))
        {
            Some((_, Some((inst, access)))) => self.written_by(inst, access),
            Some((site, None)) => self.phi(site),
            None => Constant::undef(self.ty).into(),
        }
    }

    fn phi(&mut self, site: usize) -> Value {
        let Site { block, phi, .. } = &mut self.sites[site];
        let make = || {
            let phi = Builder::first_phi(self.tree.blocks[*block], self.ty);
            self.phis.push(phi);
            phi
        };
        (*phi.get_or_insert_with(make)).into()
    }

    /// Gives the phis their entries, which may need further phis.
    fn into_phis(mut self) -> Vec<Phi> {
        let mut filled = 0;
        while let Some(&phi) = self.phis.get(filled) {
            let entry = |from: Block| match self.tree.number(from) {
                Some(number) => (self.at_end(number), from),
                None => (Constant::poison(self.ty).into(), from),
            };
            let entries: Vec<_> = phi.block().predecessors().into_iter().map(entry).collect();
            phi.set_incoming(&entries);
            filled += 1;
        }
        self.phis
    }
}
