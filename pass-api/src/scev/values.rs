//! From instructions to expressions.

use super::expr::Operands;
use super::guards::{Condition, Relation};
use super::number::Number;
use super::{Expr, Extreme, Form, ScalarEvolution, Sign};
use crate::ir::Entity;
use crate::{
    Block, Constant, ConstantKind, Flags, Instruction, Module, Opcode, Operator, Type, TypeKind,
    Value,
};

/// How many instructions one question may look through, one behind the other.
pub(super) const MAX_DEPTH: u32 = 64;
/// The most nodes that a value's expression may have as a tree.
pub(super) const MAX_SIZE: u32 = 96;
/// Integers wider than this have no expression.
const MAX_WIDTH: u32 = 1 << 12;

/// Asks for an operand at another width, extended with a sign.
pub(super) type Extension = Option<(Sign, u32)>;

impl ScalarEvolution {
    /// The expression of an integer or a pointer, right after its definition.
    ///
    /// Other types have none. Nor have `undef`, `poison`, constants that divide, integers of over
    /// 4,096 bits, and pointers in a module that knows no sizes.
    pub fn of(&mut self, value: impl Into<Value>) -> Option<Expr> {
        let value = value.into();
        if let Some(&known) = self.exprs.get(&value) {
            return known;
        }
        let operator = value.as_operator().filter(|_| self.depth < MAX_DEPTH);
        let analysed = operator.and_then(|operator| self.analyse(operator));
        let is_fit =
            |&expr: &Expr| self.size(expr) <= MAX_SIZE && self.form(expr) != Form::Unknown(value);
        let expr = match analysed.filter(is_fit) {
            Some(expr) => {
                self.computed_by.entry(expr).or_default().push(value);
                Some(expr)
            }
            None => self.unknown(value),
        };
        self.exprs.insert(value, expr);
        expr
    }

    /// The value standing for itself, not looked into. An integer constant is that constant.
    pub fn unknown(&mut self, value: impl Into<Value>) -> Option<Expr> {
        let value = value.into();
        let width = self.width_of(value.ty())?;
        match constant_kind(value) {
            ConstantKind::UNDEF | ConstantKind::POISON => None,
            ConstantKind::EXPRESSION if may_trap(value, &mut { MAX_SIZE }) => None,
            ConstantKind::INTEGER => Some(self.literal(width, &constant_number(value)?)),
            _ => Some(self.intern(Form::Unknown(value), width, &[])),
        }
    }

    /// The expression of a value where `block` uses it. After its loop it is no recurrence.
    pub(super) fn seen_from(&mut self, value: Value, block: Block) -> Option<Expr> {
        match is_left_behind(value, block) {
            true => self.unknown(value),
            false => self.of(value),
        }
    }

    /// The expression of an integer that `block` extends or truncates to `width`. Flags that make
    /// it poison where it wraps let the extension move to its operands.
    pub(super) fn extended_from(
        &mut self,
        value: Value,
        block: Block,
        sign: Sign,
        width: u32,
    ) -> Option<Expr> {
        let narrow = self.seen_from(value, block)?;
        let is_opaque = matches!(self.form(narrow), Form::Unknown(_) | Form::Constant);
        if is_opaque || width <= self.width(narrow) || self.depth >= MAX_DEPTH {
            return Some(self.resize(narrow, sign, width, &[]));
        }
        if let Some(&known) = self.extended.get(&(value, sign, width)) {
            return Some(known);
        }
        self.depth += 1;
        let by_flags = value
            .as_instruction()
            .and_then(|instruction| self.extend_by_flags(instruction, sign, width));
        let wide = by_flags
            .filter(|&wide| self.size(wide) <= MAX_SIZE)
            .unwrap_or_else(|| self.resize(narrow, sign, width, &[]));
        self.depth -= 1;
        self.extended.insert((value, sign, width), wide);
        Some(wide)
    }

    fn extend_by_flags(
        &mut self,
        instruction: Instruction,
        sign: Sign,
        width: u32,
    ) -> Option<Expr> {
        let block = instruction.block();
        let source = || instruction.operand(0);
        match instruction.opcode() {
            Opcode::PHI => self.analyse_phi(instruction.as_phi()?, Some((sign, width))),
            Opcode::SEXT if sign == Sign::Signed => {
                self.extended_from(source(), block, sign, width)
            }
            Opcode::ZEXT => self.zero_extension(instruction, width),
            _ if !forbids_wrap(*instruction, sign) => None,
            Opcode::TRUNC => self.extended_from(source(), block, sign, width),
            _ => self.arithmetic(*instruction, Some(block), Some((sign, width))),
        }
    }

    /// A `zext`, to any width that is no less than its own.
    fn zero_extension(&mut self, zext: Instruction, width: u32) -> Option<Expr> {
        let (source, block) = (zext.operand(0), zext.block());
        let wide = self.extended_from(source, block, Sign::Unsigned, width)?;
        if self.form(wide) == Form::ZeroExtend
            && matches!(self.form(self.operand(wide, 0)), Form::Recurrence(_))
            && zext.flags().contains(Flags::NNEG)
        {
            return self.extended_from(source, block, Sign::Signed, width);
        }
        Some(wide)
    }

    /// An operand of an instruction in `block`, or of a constant expression.
    pub(super) fn operand_in(
        &mut self,
        value: Value,
        block: Option<Block>,
        extension: Extension,
    ) -> Option<Expr> {
        match (block, extension) {
            (Some(block), Some((sign, width))) => self.extended_from(value, block, sign, width),
            (Some(block), None) => self.seen_from(value, block),
            (None, Some((sign, width))) => {
                let expr = self.of(value)?;
                Some(self.resize(expr, sign, width, &[]))
            }
            (None, None) => self.of(value),
        }
    }

    fn analyse(&mut self, operator: Operator) -> Option<Expr> {
        let opcode = operator.opcode();
        if opcode == Opcode::LOAD {
            return None;
        }
        let width = self.width_of(operator.ty())?;
        let instruction = operator.as_instruction();
        let block = instruction.map(Instruction::block);
        if block.is_some_and(|block| !block.is_reachable()) {
            return None;
        }
        if opcode == Opcode::PHI {
            // Every cycle of reachable code has a phi, and finds it standing for itself.
            let unknown = self.unknown(operator);
            self.exprs.insert(operator.into(), unknown);
        }
        self.depth += 1;
        let expr = self.operation(operator, block, width);
        self.depth -= 1;
        expr
    }

    /// A constant expression has no block.
    fn operation(&mut self, operator: Operator, block: Option<Block>, width: u32) -> Option<Expr> {
        let (opcode, instruction) = (operator.opcode(), Instruction::wrap(operator.handle()));
        let mut source = |extension| self.operand_in(operator.operand(0), block, extension);
        match opcode {
            Opcode::GEP if block.is_some() || operator.in_range().is_empty() => {
                let base = source(None)?;
                let offset = self.gep_offset(operator, block, width)?;
                Some(self.add(base, offset))
            }
            Opcode::BITCAST => source(None),
            // Other constant expressions are left whole.
            _ if block.is_none() => None,
            Opcode::TRUNC | Opcode::SEXT => source(Some((Sign::Signed, width))),
            Opcode::ZEXT => self.zero_extension(instruction, width),
            Opcode::PTR_TO_INT => {
                let pointer = source(None)?;
                let address = self.address(pointer)?;
                Some(self.resize(address, Sign::Unsigned, width, &[]))
            }
            Opcode::PHI => self.analyse_phi(operator.as_phi()?, None),
            Opcode::SELECT => self.select(instruction),
            Opcode::CALL => {
                let extreme = extreme_intrinsic(instruction)?;
                let left = source(None)?;
                let right = self.operand_in(operator.operand(1), block, None)?;
                Some(self.extreme(extreme, &[left, right]))
            }
            Opcode::AND | Opcode::XOR | Opcode::LSHR | Opcode::ASHR => self.bitwise(instruction),
            _ => self.arithmetic(operator, block, None),
        }
    }

    fn arithmetic(
        &mut self,
        operator: Operator,
        block: Option<Block>,
        extension: Extension,
    ) -> Option<Expr> {
        use Opcode as O;
        let opcode = operator.opcode();
        if !matches!(opcode, O::ADD | O::SUB | O::MUL | O::UDIV | O::SHL | O::OR) {
            return None;
        }
        let is_disjoint = operator.flags().contains(Flags::DISJOINT);
        if opcode == O::OR && !is_disjoint {
            operator.operand(1).as_constant()?;
        }
        let left = self.operand_in(operator.operand(0), block, extension)?;
        if opcode == O::SHL {
            return Some(self.scale(left, &Number::power_of_two(shift_of(operator)?)));
        }
        let right = self.operand_in(operator.operand(1), block, extension)?;
        match opcode {
            O::SUB => Some(self.minus(left, right)),
            O::MUL => Some(self.mul(left, right)),
            O::UDIV => Some(self.udiv(left, right)),
            O::OR if !is_disjoint => {
                let room = Number::power_of_two(self.trailing_zeros(left));
                (self.number_as(right, Sign::Unsigned)? < room).then(|| self.add(left, right))
            }
            _ => Some(self.add(left, right)),
        }
    }

    /// Bit operations with a constant that are arithmetic in disguise.
    fn bitwise(&mut self, instruction: Instruction) -> Option<Expr> {
        let (block, source) = (instruction.block(), instruction.operand(0));
        let constant = constant_number(instruction.operand(1))?;
        let left = self.seen_from(source, block)?;
        let width = self.width(left);
        // Other values are more useful as they are than as casts through an odd width.
        let is_recurrence = matches!(self.form(left), Form::Recurrence(_));
        match instruction.opcode() {
            Opcode::XOR if constant.wrapped(width, Sign::Signed) == Number::MINUS_ONE => {
                let ones = self.constant(width, -1);
                Some(self.minus(ones, left))
            }
            Opcode::LSHR => {
                let divisor = self.literal(width, &Number::power_of_two(shift_of(*instruction)?));
                Some(self.udiv(left, divisor))
            }
            Opcode::AND if is_recurrence => {
                let kept = (&constant + &Number::ONE).log2().filter(|&kept| kept > 0)?;
                let low = self.truncate(left, kept);
                Some(self.resize(low, Sign::Unsigned, width, &[]))
            }
            Opcode::ASHR if is_recurrence => {
                let shift = shift_of(*instruction)?;
                let shl = source.as_operator_with(Opcode::SHL)?;
                let surplus = shift_of(shl)?.checked_sub(shift)?;
                let whole = self.seen_from(shl.operand(0), block)?;
                let whole = self.scale(whole, &Number::power_of_two(surplus));
                let low = self.truncate(whole, width - shift);
                Some(self.resize(low, Sign::Signed, width, &[]))
            }
            _ => None,
        }
    }

    /// A `select` that picks the lesser or greater of the two integers that it compares.
    fn select(&mut self, select: Instruction) -> Option<Expr> {
        let Condition::Comparison(test) = Condition::read(select.operand(0), true) else {
            return None;
        };
        let (Relation::Less(sign) | Relation::AtMost(sign)) = test.relation else {
            return None;
        };
        let arms = (select.operand(1), select.operand(2));
        let is_max = arms == (test.right, test.left);
        if !select.ty().is_integer() || !(is_max || arms == (test.left, test.right)) {
            return None;
        }
        let left = self.seen_from(test.left, select.block())?;
        let right = self.seen_from(test.right, select.block())?;
        Some(self.extreme(Extreme::new(sign, is_max), &[left, right]))
    }

    /// The bytes that a GEP adds to its pointer, unless some reader of the module would differ.
    pub(super) fn gep_offset(
        &mut self,
        gep: Operator,
        block: Option<Block>,
        width: u32,
    ) -> Option<Expr> {
        let mut ty = gep.stored_type()?;
        let mut parts = Operands::new();
        for position in 1..gep.operand_count() {
            let index = gep.operand(position);
            if position > 1 && ty.kind() == TypeKind::STRUCT {
                let field = usize::try_from(index.as_u64()?).ok()?;
                let offset = match field {
                    0 => 0,
                    _ => *self.field_offsets(ty)?.get(field)?,
                };
                parts.push(self.literal(width, &Number::Small(offset.into())));
                ty = ty.member(field)?;
                continue;
            }
            if position > 1 {
                // The lanes of a vector are not always whole bytes apart.
                ty = ty.element().filter(|_| !ty.is_vector())?;
            }
            let is_stable = ty.has_stable_size() || index.as_u64() == Some(0);
            let size = Number::Small(ty.alloc_size().filter(|_| is_stable)?.into());
            let index = self.operand_in(index, block, Some((Sign::Signed, width)))?;
            parts.push(self.scale(index, &size));
        }
        Some(match parts.is_empty() {
            true => self.constant(width, 0),
            false => self.sum(&parts),
        })
    }

    /// The offsets of a struct's fields, if they are stable.
    pub(super) fn field_offsets(&mut self, ty: Type) -> Option<&[u64]> {
        let find = || ty.has_stable_offsets().then(|| ty.field_offsets());
        self.field_offsets.entry(ty).or_insert_with(find).as_deref()
    }

    pub(super) fn width_of(&mut self, ty: Type) -> Option<u32> {
        *self.widths.entry(ty).or_insert_with(|| width_of(ty))
    }
}

fn width_of(ty: Type) -> Option<u32> {
    let width = match ty.kind() {
        TypeKind::INTEGER => ty.bit_width(),
        // With no target, offsets have 64 bits, of which a GEP takes as many as it needs.
        TypeKind::POINTER if ty.has_stable_addresses() || Module::current().triple().is_none() => {
            ty.index_width()
        }
        _ => None,
    };
    width.filter(|&width| (1..=MAX_WIDTH).contains(&width))
}

/// An integer constant, read as unsigned.
pub(super) fn constant_number(value: Value) -> Option<Number> {
    Some(Number::from_words(&value.integer_words()?.0))
}

/// The host answers as for a symbol when the value is no constant.
fn constant_kind(value: Value) -> ConstantKind {
    Constant::wrap(value.handle()).constant_kind()
}

/// Up to LLVM 14 a constant can divide, and so must stay where it is.
fn may_trap(constant: Value, fuel: &mut u32) -> bool {
    use Opcode as O;
    *fuel = fuel.saturating_sub(1);
    let opcode = constant.as_operator().map(Operator::opcode);
    let mut operands = Constant::wrap(constant.handle()).operands().into_iter();
    *fuel == 0
        || matches!(opcode, Some(O::UDIV | O::SDIV | O::UREM | O::SREM))
        || operands.any(|operand| operand.as_constant().is_some() && may_trap(operand, fuel))
}

/// The amount of a shift, if it is a constant that does not make poison.
pub(super) fn shift_of(shift: Operator) -> Option<u32> {
    let amount = u32::try_from(shift.operand(1).as_u64()?).ok()?;
    (amount < shift.ty().bit_width()?).then_some(amount)
}

/// Whether it is poison where its result as a whole number is out of range.
pub(super) fn forbids_wrap(operator: Operator, sign: Sign) -> bool {
    let flag = match (operator.opcode(), sign) {
        (Opcode::OR, _) => Flags::DISJOINT,
        (_, Sign::Signed) => Flags::NSW,
        (_, Sign::Unsigned) => Flags::NUW,
    };
    operator.flags().contains(flag)
}

pub(super) fn extreme_intrinsic(call: Instruction) -> Option<Extreme> {
    if call.operand_count() != 3 || !call.ty().is_integer() {
        return None;
    }
    let name = call.as_call()?.called_function()?.name();
    match name.get(..10)? {
        b"llvm.smin." => Some(Extreme::SignedMin),
        b"llvm.smax." => Some(Extreme::SignedMax),
        b"llvm.umin." => Some(Extreme::UnsignedMin),
        b"llvm.umax." => Some(Extreme::UnsignedMax),
        _ => None,
    }
}

/// Whether the value comes from a loop that `block` is not in.
fn is_left_behind(value: Value, block: Block) -> bool {
    let home = value.as_instruction().map(Instruction::block);
    let lp = home
        .filter(|&home| home != block)
        .and_then(Block::innermost_loop);
    lp.is_some_and(|lp| !lp.has_block(block))
}

/// Whether it changes only a pointee. A detour through a byte type may change the address space.
pub(super) fn is_pointer_bitcast(instruction: Instruction) -> bool {
    instruction.opcode() == Opcode::BITCAST
        && instruction.ty().is_pointer()
        && instruction.operand(0).ty().is_pointer()
}
