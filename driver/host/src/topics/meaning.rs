//! `passmill.meaning/1`

use std::ptr;

use passmill_abi::{Assumptions, Guarantees, Handle, Relation};
use passmill_ir::{AttrPlace, Block, Body, Inst, InstData, Use, Value, effects};

use crate::base::entity::Entity;
use crate::base::misuse::{OrRefuse, Result};
use crate::run::Run;

const GUARANTEES: [(effects::Guarantees, Guarantees); 8] = [
    (effects::Guarantees::NO_READ, Guarantees::NO_READ),
    (effects::Guarantees::NO_WRITE, Guarantees::NO_WRITE),
    (effects::Guarantees::NO_TRAP, Guarantees::NO_TRAP),
    (effects::Guarantees::CONTINUES, Guarantees::CONTINUES),
    (effects::Guarantees::SPECULATABLE, Guarantees::SPECULATABLE),
    (
        effects::Guarantees::NOT_CONVERGENT,
        Guarantees::NOT_CONVERGENT,
    ),
    (effects::Guarantees::DUPLICABLE, Guarantees::DUPLICABLE),
    (effects::Guarantees::REMOVABLE, Guarantees::REMOVABLE),
];

impl Run<'_> {
    pub(crate) fn guarantees(&self, instruction: Handle) -> Result<Guarantees> {
        let (tables, (body, inst)) = (self.tables(), self.inst_with_body(instruction)?);
        let found = effects::guarantees(tables, body, inst);
        let mut bits = Guarantees::NO_POISON_ASSUMPTIONS
            .only_if(!effects::may_generate_poison(tables, body, inst));
        for (ours, theirs) in GUARANTEES {
            bits |= theirs.only_if(found.contains(ours));
        }
        Ok(bits.without(self.doubts_about_callee(body, inst)))
    }

    /// The tables do not have what a function pass has done to a callee, so they may promise too much.
    fn doubts_about_callee(&self, body: &Body, inst: Inst) -> Guarantees {
        let tables = self.tables();
        let callee = self.overlay().filter(|overlay| !overlay.headers.is_empty());
        let edited = callee
            .and_then(|_| effects::callee_behind_casts(tables, body, inst))
            .and_then(|callee| Some((callee, self.overlay()?.get(callee)?)));
        let Some((callee, header)) = edited else {
            return Guarantees::NONE;
        };
        let function = header.data.function();
        let attrs = function.map(|function| tables.attrs_at(function.attrs, AttrPlace::Function));
        let limits =
            passmill_ir::schema::Effects::CONVERGENT | passmill_ir::schema::Effects::NO_DUPLICATE;
        let is_limited = attrs.is_some_and(|attrs| tables.stated_effects(attrs).intersects(limits));
        let is_outdated = tables.is_listed(callee) || header.name != tables.symbol_name(callee);
        Guarantees(u64::MAX).only_if(is_outdated || is_limited)
    }

    pub(crate) fn drop_assumptions(&mut self, subject: Handle, which: Assumptions) -> Result<()> {
        require!(
            which.unknown() == Assumptions::NONE,
            "the assumptions {:?} are unknown",
            which.unknown()
        );
        let subject = self.decode(subject)?;
        let (function, inst) = match subject {
            Entity::Inst(function, inst) => (function, inst),
            Entity::Symbol(symbol) if self.symbol(symbol).function().is_some() => {
                require!(
                    Assumptions::EFFECTS.contains(which),
                    "only the EFFECTS of a function can be dropped"
                );
                return self.drop_effects(subject, which);
            }
            other => return Err(other.unexpected("an instruction or a function")),
        };
        self.drop_effects(subject, which)?;
        let (tables, body) = self.body_mut(function)?;
        if which.contains(Assumptions::POISON) {
            effects::drop_poison(tables, body, inst);
        }
        if which.contains(Assumptions::UNDEFINED_BEHAVIOUR) {
            effects::drop_undefined_behaviour(tables, body, inst);
        }
        Ok(())
    }

    fn drop_effects(&mut self, holder: Entity, which: Assumptions) -> Result<()> {
        if !which.contains(Assumptions::EFFECTS) {
            return Ok(());
        }
        self.changes.impure.extend(holder.as_symbol());
        self.map_attrs(holder, effects::without_effects)
    }

    pub(crate) fn holds(&self, relation: Relation, a: Handle, b: Handle) -> Result<bool> {
        // Most questions are about a block, and another or an instruction in one.
        let Some((body, first)) = self.decode_block(a) else {
            return self.holds_of_any(relation, a, b);
        };
        let second = (self.decode_block(b)).or_else(|| {
            let (body, inst) = self.decode_inst(b)?;
            Some((body, body.inst_block(inst)?))
        });
        match (relation, second.filter(|it| ptr::eq(body, it.0))) {
            (Relation::DOMINATES, Some((_, second))) => {
                Ok(self.analyses_of(body).dominators().dominates(first, second))
            }
            (Relation::LOOP_CONTAINS, Some((_, second))) => {
                Ok(self.analyses_of(body).loop_contains(first, second))
            }
            _ => self.holds_of_any(relation, a, b),
        }
    }

    #[inline(never)]
    fn holds_of_any(&self, relation: Relation, a: Handle, b: Handle) -> Result<bool> {
        let (a, b) = (self.decode(a)?, self.decode(b)?);
        let body = self.body(
            b.owner()
                .ok_or_else(|| b.unexpected("an instruction or a block"))?,
        )?;
        if relation == Relation::SAME_OPERATION {
            let (other, first) = a.to_inst()?;
            return Ok(self.is_same_operation((self.body(other)?, first), (body, b.to_inst()?.1)));
        }
        require!(
            a.owner().is_none_or(|owner| owner == body.function()),
            "the two are in different functions"
        );
        let block_of = |entity| {
            self.block_of(entity)
                .unwrap_or(entity)
                .to_block()
                .map(|(_, block)| block)
        };
        Ok(match relation {
            Relation::DOMINATES => {
                require!(a.is_value(), "{} dominates nothing", a.noun());
                self.dominates(body, a, b, block_of(b)?)
            }
            Relation::POST_DOMINATES => self
                .analyses_of(body)
                .post_dominators()
                .post_dominates(a.to_block()?.1, b.to_block()?.1),
            Relation::PRECEDES => {
                let (first, second) = (a.to_inst()?.1, b.to_inst()?.1);
                body.inst_block(first) == body.inst_block(second)
                    && body.comes_before(first, second)
            }
            Relation::LOOP_CONTAINS => {
                let block = block_of(b)?;
                self.analyses_of(body).loop_contains(a.to_block()?.1, block)
            }
            _ => refuse!("{relation:?} is unknown"),
        })
    }

    pub(crate) fn dominates_use(&self, value: Handle, user: Handle, index: u64) -> Result<bool> {
        let (value, (function, user)) = (self.decode(value)?, self.decode(user)?.to_inst()?);
        let body = self.body(function)?;
        require!(value.is_value(), "{} dominates nothing", value.noun());
        require!(
            value.owner().is_none_or(|owner| owner == function),
            "the two are in different functions"
        );
        let index = usize::try_from(index)
            .ok()
            .filter(|&index| index < body.operands(user).len());
        let used = Use {
            user,
            index: index.or_refuse("the instruction has no such operand")?,
        };
        Ok(value.as_inst().is_none_or(|(_, inst)| {
            self.analyses_of(body).dominators().dominates_use(
                self.tables(),
                body,
                inst.into(),
                used,
            )
        }))
    }

    /// `b` is `block` or an instruction in it.
    fn dominates(&self, body: &Body, a: Entity, b: Entity, block: Block) -> bool {
        let definition = match a {
            Entity::Block(_, dominator) => {
                return self
                    .analyses_of(body)
                    .dominators()
                    .dominates(dominator, block);
            }
            Entity::Inst(_, definition) => definition,
            _ => return true,
        };
        let point = b.as_inst().map(|(_, inst)| inst).or(body.first_inst(block));
        let home = body.inst_block(definition);
        // This case needs no tree, which a pass that is editing edges would have rebuilt each time.
        if home == Some(block) && point.is_some_and(|point| body.comes_before(definition, point)) {
            return true;
        }
        let analyses = self.analyses_of(body);
        let tree = analyses.dominators();
        match point {
            Some(point) => tree.dominates_inst(self.tables(), body, definition.into(), point),
            None => {
                !body.opcode(definition).is_terminator()
                    && home.is_some_and(|home| tree.dominates(home, block))
            }
        }
    }

    fn is_same_operation(&self, a: (&Body, Inst), b: (&Body, Inst)) -> bool {
        let essence = |(body, inst): (&Body, Inst)| -> (InstData, Vec<_>) {
            let mut data = *body.inst(inst);
            data.debug_loc = None;
            let type_of = |&operand: &Value| body.value_type(self.tables(), operand);
            (data, body.operands(inst).iter().map(type_of).collect())
        };
        a.0.opcode(a.1) == b.0.opcode(b.1) && essence(a) == essence(b)
    }
}
