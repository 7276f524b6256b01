//! Anything that can be an operand, and its uses.

use passmill_abi::{Kind, Opcode, Property, Relation, TypeKind};
use smallvec::SmallVec;

use super::entity::entity;
use super::*;
use crate::Text;
use crate::boundary::calls;

entity! {
    /// An instruction, argument, block, constant, symbol, or metadata as an operand.
    Value
}

impl Value {
    /// What it is.
    #[inline]
    pub fn kind(self) -> Kind {
        Kind(self.number(Property::KIND) as u32)
    }

    /// Its type.
    #[inline]
    pub fn ty(self) -> Type {
        self.related(Property::TYPE)
    }

    /// Whether it has not been erased. Nothing else may be asked of an erased value.
    pub fn is_live(self) -> bool {
        self.truth(Property::IS_LIVE)
    }

    /// Its name without `%` or `@`, which is empty if it has none.
    pub fn name(self) -> Text {
        self.text(Property::NAME).unwrap_or_default()
    }

    /// Names it, with a suffix if the name is taken. An empty name removes the name.
    pub fn set_name(self, name: impl AsRef<[u8]>) {
        self.set_text_or_none(Property::NAME, name);
    }

    /// How it is printed where it is used, without its type: `%7`, `@f`, `42`.
    pub fn operand_text(self) -> Text {
        self.text(Property::OPERAND_TEXT).unwrap_or_default()
    }

    /// Where in the source an instruction, function or variable is, if debug information says.
    pub fn source_place(self) -> Option<SourcePlace> {
        SourcePlace::of(self)
    }

    /// Its uses, other than by debug markers and metadata. A function pass sees only those by
    /// its function's instructions.
    pub fn uses(self) -> Vec<Use> {
        let wrap = |found: passmill_abi::Use| Use {
            user: Value::wrap(found.user),
            index: found.index as usize,
        };
        calls::uses(self.handle()).into_iter().map(wrap).collect()
    }

    /// The instructions among its users, each as often as it uses the value. A constant or symbol
    /// may also be used by other constants, which only [`uses`](Self::uses) lists.
    pub fn instruction_users(self) -> Vec<Instruction> {
        self.uses()
            .into_iter()
            .filter_map(|found| found.user.as_instruction())
            .collect()
    }

    /// How many [`uses`](Self::uses) it has.
    pub fn use_count(self) -> usize {
        self.number(Property::USE_COUNT) as usize
    }

    /// Whether it has any [`uses`](Self::uses).
    pub fn is_used(self) -> bool {
        self.truth(Property::IS_USED)
    }

    /// The debug markers that mention an instruction or argument.
    pub fn debug_users(self) -> Vec<Instruction> {
        self.list(Property::DEBUG_USERS)
    }

    /// Replaces it by a value of the same type everywhere, also in debug information.
    ///
    /// A constant that contains it is made anew. A large initialiser is made anew only when the
    /// pass next looks at it or lists a symbol's uses, so a pass that does so between replacements
    /// should make them all at once, with [`map_constants`](crate::transform::map_constants).
    pub fn replace_uses(self, new: impl Into<Value>) {
        calls::replace_uses(self.handle(), new.into().handle());
    }

    /// Whether it may be used right before an instruction, or at the start of a block.
    ///
    /// A block dominates itself, and an instruction does not.
    pub fn dominates(self, other: impl Into<Value>) -> bool {
        calls::holds(Relation::DOMINATES, self.handle(), other.into().handle())
    }

    /// Whether it may stand at this use. A phi uses a value at the end of the incoming block.
    pub fn dominates_use(self, place: Use) -> bool {
        calls::dominates_use(self.handle(), place.user.handle(), place.index)
    }

    /// Erases instructions, blocks and symbols that may use each other. Nothing else may use them.
    pub fn erase_all(values: impl IntoIterator<Item = impl Into<Value>>) {
        calls::erase(&value_handles(values));
    }
}

/// Narrowing.
impl Value {
    #[inline]
    fn narrow<E: Entity>(self, fits: bool) -> Option<E> {
        fits.then(|| E::wrap(self.handle()))
    }

    /// It as an instruction.
    #[inline]
    pub fn as_instruction(self) -> Option<Instruction> {
        self.narrow(self.kind() == Kind::INSTRUCTION)
    }

    /// It as an instruction or constant expression.
    #[inline]
    pub fn as_operator(self) -> Option<Operator> {
        self.narrow(self.truth(Property::OPCODE))
    }

    /// It as an instruction or constant expression with this opcode.
    #[inline]
    pub fn as_operator_with(self, opcode: Opcode) -> Option<Operator> {
        self.narrow(self.number(Property::OPCODE) == u64::from(opcode.0))
    }

    /// It as a phi.
    pub fn as_phi(self) -> Option<Phi> {
        self.narrow(self.as_operator_with(Opcode::PHI).is_some())
    }

    /// It as a `switch`.
    pub fn as_switch(self) -> Option<Switch> {
        self.narrow(self.as_operator_with(Opcode::SWITCH).is_some())
    }

    /// It as a `call`, `invoke` or `callbr`.
    pub fn as_call(self) -> Option<Call> {
        self.narrow(self.optional::<Value>(Property::CALLEE).is_some())
    }

    /// It as a function's parameter.
    pub fn as_argument(self) -> Option<Argument> {
        self.narrow(self.kind() == Kind::ARGUMENT)
    }

    /// It as a block.
    pub fn as_block(self) -> Option<Block> {
        self.narrow(self.kind() == Kind::BLOCK)
    }

    /// It as a constant, which a symbol is too.
    pub fn as_constant(self) -> Option<Constant> {
        let kind = self.kind();
        self.narrow(kind == Kind::CONSTANT || is_symbol(kind))
    }

    /// It as a function, variable, alias or ifunc.
    pub fn as_symbol(self) -> Option<Symbol> {
        self.narrow(is_symbol(self.kind()))
    }

    /// It as a function.
    pub fn as_function(self) -> Option<Function> {
        self.narrow(self.kind() == Kind::FUNCTION)
    }

    /// It as a global variable.
    pub fn as_variable(self) -> Option<Variable> {
        self.narrow(self.kind() == Kind::VARIABLE)
    }

    /// It as metadata in the place of an operand.
    pub fn as_metadata(self) -> Option<MetadataValue> {
        self.narrow(self.kind() == Kind::METADATA_VALUE)
    }

    /// The words of an integer constant, least significant first, and its width.
    pub(crate) fn integer_words(self) -> Option<(SmallVec<[u64; 1]>, u32)> {
        let is_integer =
            self.number(Property::CONSTANT_KIND) == u64::from(crate::ConstantKind::INTEGER.0);
        let width = is_integer.then(|| self.ty().number(Property::BIT_WIDTH) as u32)?;
        let words = match width {
            ..=64 => [self.number(Property::INTEGER)].into(),
            _ => self.numbers(Property::WORDS).into(),
        };
        Some((words, width))
    }

    /// The number, if it is an integer constant that fits when read as unsigned.
    pub fn as_u64(self) -> Option<u64> {
        let (words, _) = self.integer_words()?;
        let (&low, high) = words.split_first()?;
        high.iter().all(|&word| word == 0).then_some(low)
    }

    /// The number, if it is an integer constant that fits when read as signed.
    pub fn as_i64(self) -> Option<i64> {
        let (words, width) = self.integer_words()?;
        signed_number(&words, width)
    }

    /// The number, if it is a constant of a float type that is no wider than `double`.
    pub fn as_f64(self) -> Option<f64> {
        let bits = || self.numbers(Property::WORDS).first().copied();
        match self.ty().kind() {
            TypeKind::HALF => Some(half_to_f64(bits()? as u16)),
            TypeKind::BFLOAT => Some(f32::from_bits((bits()? as u32) << 16).into()),
            TypeKind::FLOAT => Some(f32::from_bits(bits()? as u32).into()),
            TypeKind::DOUBLE => bits().map(f64::from_bits),
            _ => None,
        }
    }

    /// What is left when `bitcast`s, as instructions or constant expressions, are looked through.
    /// A pointer stays one, in its address space: a cast to or from a byte type is kept.
    pub fn strip_bitcasts(self) -> Value {
        // Unreachable code may have a cycle of casts, which the slower walker then meets.
        let is_address = |value: Value| value.ty().scalar().is_pointer();
        let source = |value: Value| {
            let source = value.as_operator_with(Opcode::BITCAST)?.operand(0);
            (is_address(source) == is_address(value)).then_some(source)
        };
        let (mut value, mut slower, mut steps) = (self, self, 0_u64);
        while let Some(next) = source(value).filter(|&next| next != slower) {
            value = next;
            steps += 1;
            if steps.is_power_of_two() {
                slower = value;
            }
        }
        value
    }
}

fn is_symbol(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::FUNCTION | Kind::VARIABLE | Kind::ALIAS | Kind::IFUNC
    )
}

fn signed_number(words: &[u64], width: u32) -> Option<i64> {
    let mut extended = words
        .iter()
        .zip((0..width).step_by(64))
        .map(|(&word, start)| {
            let padding = 64_u32.saturating_sub(width - start);
            ((word << padding) as i64) >> padding
        });
    let low = extended.next()?;
    extended.all(|word| word == low >> 63).then_some(low)
}

fn half_to_f64(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 0x1F), bits & 0x3FF);
    let magnitude = match exponent {
        0 => f64::from(fraction) / f64::from(1 << 24),
        0x1F => f64::from_bits(f64::INFINITY.to_bits() | u64::from(fraction) << 42),
        _ => f64::from(fraction | 0x400) * f64::from(1 << exponent) / f64::from(1 << 25),
    };
    if bits >> 15 == 0 {
        magnitude
    } else {
        -magnitude
    }
}

/// One place where a value is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Use {
    /// An instruction, a constant or a symbol.
    pub user: Value,
    /// Which operand it is.
    pub index: usize,
}

impl Use {
    /// Operand `index` of `user`.
    pub fn new(user: impl Into<Value>, index: usize) -> Self {
        Self {
            user: user.into(),
            index,
        }
    }

    /// Puts another value there. The user must be an instruction.
    pub fn set(self, value: impl Into<Value>) {
        Instruction::wrap(self.user.handle()).set_operand(self.index, value);
    }
}

#[cfg(test)]
mod tests {
    use super::signed_number;

    #[test]
    fn signed_numbers_fit_or_are_refused() {
        assert_eq!(signed_number(&[1], 1), Some(-1));
        assert_eq!(signed_number(&[0x7F], 8), Some(127));
        assert_eq!(signed_number(&[u64::MAX - 1, 1], 65), Some(-2));
        assert_eq!(signed_number(&[u64::MAX, 0], 65), None);
        assert_eq!(signed_number(&[5, 0], 128), Some(5));
        assert_eq!(signed_number(&[5, u64::MAX], 128), None);
    }
}
