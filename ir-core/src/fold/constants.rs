//! Folding an instruction whose operands are constants.

use num_bigint::BigUint;
use smallvec::SmallVec;

use super::{
    Fault, FloatClasses, FloatMode, Format, Operation, PureIntrinsic, Word, float_class, regroup,
};
use crate::data_layout::DataLayout;
use crate::{Const, ConstKind, InstData, Opcode, Symbol, Tables, Type, TypeKind};

/// A constant with more members is not taken apart, and a wider integer not computed with.
const MOST_MEMBERS: u64 = 4096;
const MOST_BITS: u32 = 1 << 16;
/// How deep in an aggregate a member is replaced.
const MOST_INDICES: usize = 64;

/// A constant that can stand for the result of an instruction in `function`, if one is found.
///
/// `operands` are all its operands, so a call's end with the callee. The result is never a new
/// constant expression. It is poison where behaviour is undefined. An `undef` that is computed
/// with counts as zero.
pub fn instruction(
    tables: &Tables,
    layout: Option<&DataLayout>,
    function: Option<Symbol>,
    data: &InstData,
    operands: &[Const],
) -> Option<Const> {
    let folder = Folder {
        tables,
        layout,
        function,
    };
    folder.fold(data, operands)
}

struct Folder<'a> {
    tables: &'a Tables,
    layout: Option<&'a DataLayout>,
    function: Option<Symbol>,
}

impl Folder<'_> {
    fn fold(&self, data: &InstData, operands: &[Const]) -> Option<Const> {
        let (tables, ty) = (self.tables, data.ty);
        let poison = || Some(tables.const_poison(ty));
        let indices = || &tables.details(data.details).indices;
        match (data.opcode, operands) {
            (Opcode::Call, [arguments @ .., callee]) => self.call(data, *callee, arguments),
            (Opcode::Freeze, &[value]) => self.freeze(value),
            (Opcode::Select, &[condition, yes, no]) => {
                let pick = |condition, yes, no| match self.read::<u128>(condition) {
                    Ok(bit) => Some(if bit == 1 { yes } else { no }),
                    Err(Fault::Poison) => Some(tables.const_poison(tables.const_type(yes))),
                    Err(_) => None,
                };
                match tables.const_type(condition) {
                    Type::I1 => pick(condition, yes, no),
                    _ => self.by_lane(ty, operands, |it| pick(it[0], it[1], it[2])),
                }
            }
            (Opcode::ExtractElement, &[vector, index]) => match self.lane_index(vector, index)? {
                Some(index) => tables.const_member(vector, index),
                None => poison(),
            },
            (Opcode::InsertElement, &[vector, lane, index]) => {
                match self.lane_index(vector, index)? {
                    Some(index) => self.replace(vector, &[index as u32], lane),
                    None => poison(),
                }
            }
            (Opcode::ShuffleVector, &[first, second, mask]) => {
                let lanes = [self.members(first)?, self.members(second)?].concat();
                let pick = |index| match tables.const_kind(index) {
                    // What an undefined index gives was `undef` before it was poison.
                    ConstKind::Undef => Some(tables.const_undef(tables.scalar_type(ty))),
                    ConstKind::Poison => Some(tables.const_poison(tables.scalar_type(ty))),
                    _ => lanes.get(tables.const_as_u64(index)? as usize).copied(),
                };
                self.by_lane(ty, &[mask], |it| pick(it[0]))
            }
            (Opcode::ExtractValue, &[whole]) => (indices().iter())
                .try_fold(whole, |part, &index| {
                    tables.const_member(part, index.into())
                }),
            (Opcode::InsertValue, &[whole, part]) if indices().len() <= MOST_INDICES => {
                self.replace(whole, indices(), part)
            }
            (Opcode::BitCast, &[value]) => self.bitcast(value, ty),
            (opcode, &[first, ..]) => {
                let from = Format::of(tables, tables.const_type(first))?;
                let to = Format::of(tables, ty)?;
                let operation = Operation::new(opcode, data.predicate, data.flags, from, to)?;
                self.lanes(&operation, ty, operands)
            }
            _ => None,
        }
    }

    fn call(&self, data: &InstData, callee: Const, arguments: &[Const]) -> Option<Const> {
        let tables = self.tables;
        let name = tables.symbol_name_bytes(tables.const_as_symbol(callee)?);
        if !tables.details(data.details).bundles.is_empty() {
            return None;
        }
        match PureIntrinsic::of(tables, name, data.stored_type?, data.flags)? {
            PureIntrinsic::Lanes(operation) => self.lanes(&operation, data.ty, arguments),
            PureIntrinsic::Pair(first, second) => {
                let field = |operation, index| {
                    self.lanes(operation, tables.member_type(data.ty, index)?, arguments)
                };
                Some(self.aggregate(data.ty, vec![field(&first, 0)?, field(&second, 1)?]))
            }
            PureIntrinsic::Reduce(operation) => {
                let (&vector, start) = arguments.split_last()?;
                let mut lanes = start.iter().copied().chain(self.members(vector)?);
                let first = lanes.next()?;
                lanes.try_fold(first, |sum, lane| {
                    self.scalar(&operation, data.ty, &[sum, lane])
                })
            }
        }
    }

    fn lanes(&self, operation: &Operation, ty: Type, operands: &[Const]) -> Option<Const> {
        let lane_type = self.tables.scalar_type(ty);
        self.by_lane(ty, operands, |it| self.scalar(operation, lane_type, it))
    }

    fn scalar(&self, operation: &Operation, ty: Type, operands: &[Const]) -> Option<Const> {
        let result = match operation.is_narrow() {
            true => self
                .apply::<u128>(operation, operands)
                .map(|bits| match operation.to {
                    Format::Int(_) => {
                        let words = [bits as u64, (bits >> 64) as u64, 0];
                        self.tables.const_signed_words(ty, &words)
                    }
                    Format::Float(_) => self.tables.const_float(ty, bits),
                }),
            false if operation.from.bits().max(operation.to.bits()) > MOST_BITS => return None,
            false => (self.apply(operation, operands)).map(|bits| self.number(ty, &bits)),
        };
        match result {
            Ok(constant) => Some(constant),
            Err(Fault::Poison | Fault::Undefined) => Some(self.tables.const_poison(ty)),
            Err(Fault::Unknown) => None,
        }
    }

    fn apply<W: Word>(&self, operation: &Operation, operands: &[Const]) -> Result<W, Fault> {
        let read = operands.iter().map(|&operand| self.read::<W>(operand));
        let operands: SmallVec<[W; 3]> = read.collect::<Result<_, _>>()?;
        let result = operation.apply(&operands);
        let (Some(function), false) = (
            self.function,
            matches!(
                (operation.from, operation.to),
                (Format::Int(_), Format::Int(_))
            ),
        ) else {
            return result;
        };
        let mode = FloatMode::of(self.tables, function);
        let is_denormal = |format, bits: &W| match (format, bits.narrow()) {
            (Format::Float(kind), Some(bits)) => {
                float_class(kind, bits).intersects(FloatClasses::DENORMAL)
            }
            _ => false,
        };
        let has_denormal = || {
            operands.iter().any(|it| is_denormal(operation.from, it))
                || result
                    .as_ref()
                    .is_ok_and(|it| is_denormal(operation.to, it))
        };
        match mode.is_strict || (mode.may_flush && has_denormal()) {
            true => Err(Fault::Unknown),
            false => result,
        }
    }

    /// The bits of an integer or float that `W` holds.
    fn read<W: Word>(&self, constant: Const) -> Result<W, Fault> {
        let join = |words: &[u64]| {
            let words = words.iter().rev().map(|&word| W::from(u128::from(word)));
            words.fold(W::from(false), |high, word| high.left(64).or(&word))
        };
        match self.tables.const_kind(constant) {
            ConstKind::Int(value) => Ok(join(&[*value])),
            ConstKind::WideInt(_) => {
                let words = self.tables.const_int_words(constant);
                Ok(join(&words.ok_or(Fault::Unknown)?))
            }
            ConstKind::Float(words) => Ok(join(words)),
            ConstKind::Undef => Ok(W::from(false)),
            ConstKind::Poison => Err(Fault::Poison),
            _ => Err(Fault::Unknown),
        }
    }

    fn number(&self, ty: Type, bits: &BigUint) -> Const {
        match (self.tables.float_kind(ty), bits.narrow()) {
            (Some(_), Some(bits)) => self.tables.const_float(ty, bits),
            _ => self.tables.const_int_from_words(ty, &bits.to_u64_digits()),
        }
    }

    fn is_vector(&self, ty: Type) -> bool {
        matches!(self.tables.type_kind(ty), TypeKind::Vector { .. })
    }

    /// Makes a constant of type `ty`, each lane from the same lanes of `operands`.
    fn by_lane(
        &self,
        ty: Type,
        operands: &[Const],
        compute: impl Fn(&[Const]) -> Option<Const>,
    ) -> Option<Const> {
        if !self.is_vector(ty) {
            return compute(operands);
        }
        let lane = |index| {
            let of = |&operand: &Const| match self.is_vector(self.tables.const_type(operand)) {
                true => self.tables.const_member(operand, index),
                false => Some(operand),
            };
            compute(&(operands.iter().map(of)).collect::<Option<SmallVec<[Const; 3]>>>()?)
        };
        let lanes = (0..self.count(ty)?).map(lane).collect::<Option<_>>()?;
        Some(self.aggregate(ty, lanes))
    }

    fn count(&self, ty: Type) -> Option<u64> {
        let count = self.tables.member_count(ty);
        count.filter(|&count| count <= MOST_MEMBERS)
    }

    fn members(&self, whole: Const) -> Option<Vec<Const>> {
        let indices = 0..self.count(self.tables.const_type(whole))?;
        indices
            .map(|it| self.tables.const_member(whole, it))
            .collect()
    }

    /// Spells it as LLVM does if all members are zero, `undef` or poison.
    fn aggregate(&self, ty: Type, members: Vec<Const>) -> Const {
        let tables = self.tables;
        let uniform: [fn(&Tables, Type) -> Const; 3] = [
            Tables::const_zero,
            Tables::const_undef,
            Tables::const_poison,
        ];
        let fits = |make: &fn(&Tables, Type) -> Const| {
            (members.iter()).all(|&member| member == make(tables, tables.const_type(member)))
        };
        match uniform.into_iter().find(fits) {
            Some(make) => make(tables, ty),
            None => tables.intern_const(ty, ConstKind::Aggregate(members.into())),
        }
    }

    fn replace(&self, whole: Const, indices: &[u32], part: Const) -> Option<Const> {
        let Some((&index, rest)) = indices.split_first() else {
            return Some(part);
        };
        let mut members = self.members(whole)?;
        let member = members.get_mut(index as usize)?;
        *member = self.replace(*member, rest, part)?;
        Some(self.aggregate(self.tables.const_type(whole), members))
    }

    /// The lane that a known index names, if it names one.
    fn lane_index(&self, vector: Const, index: Const) -> Option<Option<u64>> {
        let count = self.tables.member_count(self.tables.const_type(vector))?;
        match self.read::<BigUint>(index) {
            Ok(index) => Some(u64::try_from(index).ok().filter(|&index| index < count)),
            Err(Fault::Poison) => Some(None),
            Err(_) => None,
        }
    }

    fn freeze(&self, value: Const) -> Option<Const> {
        let tables = self.tables;
        let ty = tables.const_type(value);
        self.by_lane(ty, &[value], |lane| match tables.const_kind(lane[0]) {
            ConstKind::Undef | ConstKind::Poison => {
                let ty = tables.const_type(lane[0]);
                let has_zero =
                    Format::of(tables, ty).is_some() || tables.address_space(ty).is_some();
                has_zero.then(|| tables.const_zero(ty))
            }
            ConstKind::Int(_)
            | ConstKind::WideInt(_)
            | ConstKind::Float(_)
            | ConstKind::Null
            | ConstKind::Zero
            | ConstKind::Symbol(_) => Some(lane[0]),
            _ => None,
        })
    }

    fn bitcast(&self, value: Const, ty: Type) -> Option<Const> {
        let tables = self.tables;
        let source = tables.const_type(value);
        if source == ty {
            return Some(value);
        }
        let (from, to) = (Format::of(tables, source)?, Format::of(tables, ty)?);
        // The order of the two doubles in an integer depends on the target.
        if [from, to].contains(&Format::Float(crate::FloatKind::PpcFp128)) {
            return None;
        }
        let (from, to) = (from.bits(), to.bits());
        let lanes = match self.is_vector(source) {
            true => self.members(value)?,
            false => vec![value],
        };
        if lanes.len() as u64 * u64::from(from) > MOST_BITS.into() {
            return None;
        }
        let is_big_endian = from != to && self.layout?.is_big_endian();
        let (mut bits, mut poison) = (Vec::new(), Vec::new());
        for lane in lanes {
            let read = self.read::<BigUint>(lane);
            if read == Err(Fault::Unknown) {
                return None;
            }
            poison.push(read.as_ref().map_or(BigUint::ones(from), |_| BigUint::ZERO));
            bits.push(read.unwrap_or_default());
        }
        let [bits, poison] = [bits, poison].map(|it| regroup(it, from, to, is_big_endian));
        let lane_type = tables.scalar_type(ty);
        let lane = |(bits, poison): (&BigUint, &BigUint)| match Word::is_zero(poison) {
            true => self.number(lane_type, bits),
            false => tables.const_poison(lane_type),
        };
        let lanes: Vec<Const> = bits.iter().zip(&poison).map(lane).collect();
        match self.is_vector(ty) {
            true => Some(self.aggregate(ty, lanes)),
            false => lanes.first().copied(),
        }
    }
}
