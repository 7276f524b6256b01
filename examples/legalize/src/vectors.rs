//! Operations on vectors as one operation for each lane.
//!
//! Each result is put together again, for the calls and returns that need it whole. Later
//! operations take the lanes themselves, so most of those vectors end up unused and are erased.

use std::collections::HashMap;

use passmill_api::prelude::*;

/// The operations that treat each lane by itself, if their operands have the result's lanes.
#[rustfmt::skip]
const LANEWISE: &[Opcode] = &[
    Opcode::ADD, Opcode::SUB, Opcode::MUL, Opcode::UDIV, Opcode::SDIV, Opcode::UREM, Opcode::SREM,
    Opcode::SHL, Opcode::LSHR, Opcode::ASHR, Opcode::AND, Opcode::OR, Opcode::XOR,
    Opcode::FNEG, Opcode::FADD, Opcode::FSUB, Opcode::FMUL, Opcode::FDIV, Opcode::FREM,
    Opcode::ICMP, Opcode::FCMP, Opcode::SELECT, Opcode::FREEZE,
    Opcode::TRUNC, Opcode::ZEXT, Opcode::SEXT, Opcode::FP_TRUNC, Opcode::FP_EXT,
    Opcode::FP_TO_UI, Opcode::FP_TO_SI, Opcode::UI_TO_FP, Opcode::SI_TO_FP,
    Opcode::PTR_TO_INT, Opcode::INT_TO_PTR, Opcode::BITCAST, Opcode::ADDR_SPACE_CAST,
];

#[derive(serde::Deserialize)]
pub struct SplitVectors {}

impl Pass for SplitVectors {
    const NAME: &str = "split-vectors";
    const SUMMARY: &str = "Turns operations on vectors into one for each lane";
    const DESCRIPTION: &str = "It splits arithmetic, comparisons, casts, shuffles, phis, loads \
        and stores. Calls, GEPs, scalable vectors, and volatile or atomic accesses stay whole.";
    const REQUIRED: bool = true;
}

impl FunctionPass for SplitVectors {
    fn run(&self, function: Function) -> Result {
        let mut splitter = Splitter::default();
        // In this order only a phi can come before its operands.
        let blocks = function.reverse_post_order().into_iter();
        for instruction in blocks.flat_map(Block::instructions).collect::<Vec<_>>() {
            if splitter.can_split(instruction) && transform::may_rewrite(instruction) {
                splitter.split(instruction);
            }
        }
        if splitter.has_split {
            splitter.complete_phis();
            util::erase_dead_code(function);
        }
        Ok(())
    }
}

/// How many lanes a type has, if it is a vector of a fixed length.
fn lane_count(ty: Type) -> Option<u64> {
    let is_fixed = ty.is_vector() && !ty.flags().contains(TypeFlags::SCALABLE);
    ty.length().filter(|_| is_fixed)
}

/// Whether it is a plain access of a vector that lies in memory as an array would.
fn is_of_array(access: Access) -> bool {
    let Extent::Value(ty) = access.extent else {
        return false;
    };
    let (lane, is_plain) = (ty.scalar(), !access.is_volatile && !access.is_atomic);
    lane_count(ty).is_some()
        && is_plain
        && (lane.alloc_size()).is_some_and(|bytes| lane.size_in_bits() == Some(bytes * 8))
}

/// The lane of an `insertelement` or `extractelement`, if that is fixed and exists.
fn chosen_lane(instruction: Instruction) -> Option<u64> {
    let count = lane_count(instruction.operand(0).ty())?;
    let lane = instruction.operands().last()?.as_u64()?;
    (lane < count).then_some(lane)
}

#[derive(Default)]
struct Splitter {
    /// The vectors that have been put together, each with its lanes.
    lanes: HashMap<Value, Vec<Value>>,
    /// The old phis, each with the vector of the new ones, which have no entries yet.
    phis: Vec<(Phi, Value)>,
    has_split: bool,
}

impl Splitter {
    fn can_split(&self, instruction: Instruction) -> bool {
        let lanes = lane_count(instruction.ty());
        match instruction.opcode() {
            Opcode::LOAD | Opcode::STORE => instruction.accesses().into_iter().all(is_of_array),
            Opcode::SHUFFLE_VECTOR => lanes.is_some(),
            Opcode::INSERT_ELEMENT => chosen_lane(instruction).is_some(),
            Opcode::EXTRACT_ELEMENT => {
                chosen_lane(instruction).is_some()
                    && self.lanes.contains_key(&instruction.operand(0))
            }
            // There must be a place for the vector, and one in each predecessor for its lanes.
            Opcode::PHI => {
                let block = instruction.block();
                let is_branch =
                    |it: Instruction| matches!(it.opcode(), Opcode::BR | Opcode::SWITCH);
                let mut ends = block
                    .predecessors()
                    .into_iter()
                    .filter_map(Block::terminator);
                lanes.is_some() && ends.all(is_branch)
            }
            opcode => {
                let last = instruction.operands().pop();
                let keeps_lanes = last.is_some_and(|it| lane_count(it.ty()) == lanes);
                LANEWISE.contains(&opcode) && lanes.is_some() && keeps_lanes
            }
        }
    }

    fn split(&mut self, old: Instruction) {
        self.has_split = true;
        report::count("split", 1);
        let builder = &match old.as_phi() {
            Some(_) => Builder::at_start(old.block()),
            None => Builder::before(old),
        };
        let each = 0..lane_count(old.ty()).unwrap_or(0);
        let scalar = old.ty().scalar();
        let lanes: Vec<Value> = match old.opcode() {
            Opcode::STORE => return self.split_store(builder, old),
            Opcode::EXTRACT_ELEMENT => {
                let lane = chosen_lane(old).expect("it can be split");
                return old.replace_with(self.lane(builder, old.operand(0), lane));
            }
            Opcode::INSERT_ELEMENT => {
                let lane = |lane| match chosen_lane(old) == Some(lane) {
                    true => old.operand(1),
                    false => self.lane(builder, old.operand(0), lane),
                };
                each.map(lane).collect()
            }
            Opcode::SHUFFLE_VECTOR => each.map(|it| self.shuffled(builder, old, it)).collect(),
            Opcode::PHI => each.map(|_| builder.phi(scalar).into()).collect(),
            Opcode::LOAD => {
                let load = |lane| access_lane(builder, old, lane, |at| builder.load(scalar, at));
                each.map(load).collect()
            }
            _ => each.map(|lane| self.computed(builder, old, lane)).collect(),
        };

        let mut vector = Constant::undef(old.ty()).into();
        for (position, &lane) in (0..).zip(&lanes) {
            vector = (builder.insert_element(vector, lane, Constant::i32(position))).into();
        }
        self.lanes.insert(vector, lanes);
        old.replace_uses(vector);
        match old.as_phi() {
            Some(phi) => self.phis.push((phi, vector)),
            None => old.erase(),
        }
    }

    fn split_store(&self, builder: &Builder, old: Instruction) {
        let vector = old.operand(0);
        for lane in 0..lane_count(vector.ty()).unwrap_or(0) {
            let value = self.lane(builder, vector, lane);
            access_lane(builder, old, lane, |at| builder.store(value, at));
        }
        old.erase();
    }

    fn computed(&self, builder: &Builder, old: Instruction, lane: u64) -> Value {
        let operands = old.operands().into_iter();
        let operands = operands.map(|operand| self.lane(builder, operand, lane));
        let operation = old.operation().with_operands(operands);
        builder
            .insert(operation.with_result_type(old.ty().scalar()))
            .into()
    }

    fn shuffled(&self, builder: &Builder, old: Instruction, lane: u64) -> Value {
        let count = lane_count(old.operand(0).ty()).expect("it is fixed, as the result is");
        match self.lane(builder, old.operand(2), lane).as_u64() {
            Some(from) => self.lane(builder, old.operand((from / count) as usize), from % count),
            None => Constant::undef(old.ty().scalar()).into(),
        }
    }

    /// One lane of a value. A scalar, as the condition of a `select` may be, is in every lane.
    fn lane(&self, builder: &Builder, value: Value, lane: u64) -> Value {
        if !value.ty().is_vector() {
            return value;
        }
        let known = self.lanes.get(&value).map(|lanes| lanes[lane as usize]);
        (known.or_else(|| constant_lane(value.as_constant()?, lane)))
            .unwrap_or_else(|| (builder.extract_element(value, Constant::i32(lane as i32))).into())
    }

    fn complete_phis(&self) {
        for &(old, vector) in &self.phis {
            for (lane, new) in (0..).zip(&self.lanes[&vector]) {
                // Several edges from one block must bring the same value.
                let mut values = HashMap::new();
                for (value, block) in old.incoming() {
                    let take = || self.lane(&Builder::before_terminator(block), value, lane);
                    let value = *values.entry(block).or_insert_with(take);
                    new.as_phi().expect("it is one").add_incoming(value, block);
                }
            }
            old.erase();
        }
    }
}

fn constant_lane(vector: Constant, lane: u64) -> Option<Value> {
    match vector.constant_kind() {
        ConstantKind::AGGREGATE => Some(vector.operands()[lane as usize]),
        _ if vector.is_undefined() => Some(Constant::undef(vector.ty().scalar()).into()),
        _ => vector.splat_value().map(Value::from),
    }
}

/// Has `access` make a load or store of one lane of `old`, and gives it the alignment that is left.
fn access_lane(
    builder: &Builder,
    old: Instruction,
    lane: u64,
    access: impl FnOnce(Value) -> Instruction,
) -> Value {
    let whole = old.accesses()[0];
    let Extent::Value(vector) = whole.extent else {
        unreachable!("a load or store has a type");
    };
    let scalar = vector.scalar();
    let index = Constant::i32(lane as i32).into();
    let new = access(builder.gep(scalar, whole.address, &[index]).into());
    let bits = whole.alignment.unwrap_or(1) | (lane * scalar.alloc_size().unwrap_or(1));
    new.set_alignment(Some(1 << bits.trailing_zeros()));
    new.into()
}
