//! Constants.

use super::interner::{Interner, RUN_BITS, run_hash};
use super::{Block, Flags, Opcode, Predicate, Str, Symbol, Tables, Type, TypeKind};
use crate::schema::{Feature, Versions};

id! {
    /// An interned constant: the same type and [`ConstKind`] give the same id.
    Const
}

impl Const {
    /// `i1 false`
    pub(crate) const FALSE: Self = Self::new(0);
    /// `i1 true`
    pub(crate) const TRUE: Self = Self::new(1);
    /// `token none`
    pub const NONE: Self = Self::new(2);
    /// `i32 1`, the count of an `alloca` that states none.
    pub const I32_ONE: Self = Self::new(3);
}

/// What a constant is. Nothing is folded, and an aggregate keeps its spelling, so one value can
/// have several forms: [`Tables::const_member`] reads them all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    /// An integer of at most 64 bits, zero-extended.
    Int(u64),
    /// An integer of more than 64 bits. The words are least significant first, and as few as
    /// give the value when they are sign-extended. See [`Tables::const_int_words`].
    WideInt(Box<[u64]>),
    /// A constant of a byte type, whose bits are this integer of the same width.
    Byte(Const),
    /// The bits of a float in its own format, least significant word first.
    Float([u64; 2]),
    /// The null pointer.
    Null,
    /// `token none`
    None,
    /// `undef`
    Undef,
    /// `poison`
    Poison,
    /// `zeroinitializer`, for a type that is no integer, float, pointer or token.
    Zero,
    /// A struct, array or vector, member by member.
    Aggregate(Box<[Const]>),
    /// `c"..."`, for an array of `i8` or `b8`.
    Bytes(Box<[u8]>),
    /// `splat (T value)`
    Splat(Const),
    /// The address of a function, variable, alias or ifunc.
    Symbol(Symbol),
    /// `blockaddress(@function, %block)`
    BlockAddress {
        /// The function.
        function: Symbol,
        /// A block of its body.
        block: Block,
    },
    /// `dso_local_equivalent @symbol`
    DsoLocalEquivalent(Const),
    /// `no_cfi @symbol`
    NoCfi(Const),
    /// `ptrauth (pointer, key, ...)`, with the operands that were written.
    PtrAuth(Box<[Const]>),
    /// `asm "..." "..."`. Its type is a pointer to its function type.
    InlineAsm(Box<InlineAsm>),
    /// A constant expression.
    Expr(Box<ConstExpr>),
}

impl ConstKind {
    /// The LLVMs that read it, its type and its operands aside.
    pub fn versions(&self) -> Versions {
        let feature = match self {
            Self::Poison => Feature::Poison,
            Self::Splat(_) => Feature::Splat,
            Self::DsoLocalEquivalent(_) => Feature::DsoLocalEquivalent,
            Self::NoCfi(_) => Feature::NoCfi,
            Self::PtrAuth(operands) if operands.len() > 4 => Feature::PtrAuthDeactivation,
            Self::PtrAuth(_) => Feature::PtrAuth,
            Self::InlineAsm(asm) if asm.flags.contains(AsmFlags::UNWIND) => {
                Feature::UnwindingAssembly
            }
            Self::Expr(expr) => {
                let in_range = match expr.in_range {
                    Some(InRange::Operand(_)) => Feature::InRangeIndex.versions(),
                    Some(InRange::Bytes(..)) => Feature::InRangeOffsets.versions(),
                    None => Versions::ALL,
                };
                return expr.opcode.constant_versions()
                    & expr.flags.versions(expr.opcode)
                    & in_range;
            }
            Self::Int(_)
            | Self::WideInt(_)
            | Self::Byte(_)
            | Self::Float(_)
            | Self::Null
            | Self::None
            | Self::Undef
            | Self::Zero
            | Self::Aggregate(_)
            | Self::Bytes(_)
            | Self::Symbol(_)
            | Self::BlockAddress { .. }
            | Self::InlineAsm(_) => return Versions::ALL,
        };
        feature.versions()
    }

    /// The constants that this one is directly made of.
    pub fn operands(&self) -> &[Const] {
        match self {
            Self::Aggregate(operands) | Self::PtrAuth(operands) => operands,
            Self::Splat(operand)
            | Self::Byte(operand)
            | Self::DsoLocalEquivalent(operand)
            | Self::NoCfi(operand) => std::slice::from_ref(operand),
            Self::Expr(expr) => &expr.operands,
            _ => &[],
        }
    }

    /// The same as [`operands`](Self::operands), to edit a copy before it is interned.
    pub fn operands_mut(&mut self) -> &mut [Const] {
        match self {
            Self::Aggregate(operands) | Self::PtrAuth(operands) => operands,
            Self::Splat(operand)
            | Self::Byte(operand)
            | Self::DsoLocalEquivalent(operand)
            | Self::NoCfi(operand) => std::slice::from_mut(operand),
            Self::Expr(expr) => &mut expr.operands,
            _ => &mut [],
        }
    }
}

/// A constant expression. Its operands are those of the instruction with the same opcode.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstExpr {
    /// What it computes.
    pub opcode: Opcode,
    /// `nuw`, `inbounds` and the like.
    pub flags: Flags,
    /// The predicate of a comparison.
    pub predicate: Option<Predicate>,
    /// The source element type of a `getelementptr`.
    pub stored_type: Option<Type>,
    /// The `inrange` of a `getelementptr`.
    pub in_range: Option<InRange>,
    /// The operands.
    pub operands: Box<[Const]>,
    /// The indices of `extractvalue` and `insertvalue`.
    pub indices: Box<[u32]>,
}

impl ConstExpr {
    /// An expression with nothing but operands.
    pub fn new(opcode: Opcode, operands: &[Const]) -> Self {
        Self {
            opcode,
            flags: Flags::empty(),
            predicate: None,
            stored_type: None,
            in_range: None,
            operands: operands.into(),
            indices: Box::default(),
        }
    }
}

/// The `inrange` of a constant `getelementptr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InRange {
    /// Up to LLVM 18, the position of the operand that is marked.
    Operand(u32),
    /// From LLVM 19, a start and an end in bytes from the result.
    Bytes(i64, i64),
}

/// Inline assembly.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    /// The type that it is called with.
    pub function_type: Type,
    /// The template.
    pub text: Str,
    /// The constraints.
    pub constraints: Str,
    /// The keywords after `asm`.
    pub flags: AsmFlags,
}

impl InlineAsm {
    /// The positions of the arguments that it accesses in memory, such as that of `=*m`.
    pub fn indirect_arguments<'a>(
        &self,
        tables: &'a Tables,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let constraints = tables.bytes(self.constraints).split(|&byte| byte == b',');
        let are_indirect = constraints.filter_map(|constraint| match constraint {
            [b'=', b'*', ..] | [b'*', ..] => Some(true),
            // A direct output is the result, and a clobber or a label has no argument either.
            [] | [b'=' | b'~' | b'!', ..] => None,
            _ => Some(false),
        });
        (are_indirect.enumerate())
            .filter_map(|(position, is_indirect)| is_indirect.then_some(position))
    }
}

bitflags::bitflags! {
    /// The keywords after `asm`. Each is spelled as its name in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct AsmFlags: u8 {
        /// `sideeffect`
        const SIDEEFFECT = 1;
        /// `alignstack`
        const ALIGNSTACK = 1 << 1;
        /// `inteldialect`
        const INTELDIALECT = 1 << 2;
        /// `unwind`
        const UNWIND = 1 << 3;
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ConstData {
    ty: Type,
    kind: ConstKind,
}

pub(super) fn new_table() -> Interner<ConstData> {
    let table = Interner::new();
    intern(&table, Type::I1, ConstKind::Int(0));
    intern(&table, Type::I1, ConstKind::Int(1));
    intern(&table, Type::TOKEN, ConstKind::None);
    intern(&table, Type::I32, ConstKind::Int(1));
    table
}

fn intern(table: &Interner<ConstData>, ty: Type, kind: ConstKind) -> Const {
    let data = ConstData { ty, kind };
    Const::new(match data.kind {
        ConstKind::Int(value) => {
            table.intern_hashed(run_hash(&(ty, value >> RUN_BITS), value as u8), data)
        }
        _ => table.intern(data),
    })
}

/// Extends the low `width` bits of `word`, from 1 to 64, by their sign.
#[inline]
pub(crate) fn sign_extend(word: u64, width: u32) -> i64 {
    (word << (64 - width)) as i64 >> (64 - width)
}

fn sign_word(word: u64) -> u64 {
    (word as i64 >> 63) as u64
}

/// Making constants.
impl Tables {
    /// Interns a constant as it is. For integers and zeros, prefer the methods that normalise.
    pub fn intern_const(&self, ty: Type, kind: ConstKind) -> Const {
        intern(&self.constants, ty, kind)
    }

    /// An integer, sign-extended or truncated to the integer type `ty`.
    pub fn const_int(&self, ty: Type, value: i64) -> Const {
        self.const_signed_words(ty, &[value as u64])
    }

    /// An integer from words, least significant first, zero-extended or truncated to `ty`.
    pub fn const_int_from_words(&self, ty: Type, words: &[u64]) -> Const {
        self.const_signed_words(ty, &[words, &[0]].concat())
    }

    /// An integer from at least one word, sign-extended or truncated to `ty`.
    pub(crate) fn const_signed_words(&self, ty: Type, words: &[u64]) -> Const {
        let width = self.int_width(ty).expect("an integer type");
        if width <= 64 {
            return self.intern_const(ty, ConstKind::Int(words[0] & (u64::MAX >> (64 - width))));
        }
        let count = width.div_ceil(64) as usize;
        let mut words = words[..words.len().min(count)].to_vec();
        if let Some(top) = words.get_mut(count - 1) {
            *top = sign_extend(*top, (width - 1) % 64 + 1) as u64;
        }
        while matches!(words[..], [.., below, top] if top == sign_word(below)) {
            words.pop();
        }
        self.intern_const(ty, ConstKind::WideInt(words.into()))
    }

    /// A float from its bits in the format of `ty`.
    pub fn const_float(&self, ty: Type, bits: u128) -> Const {
        self.intern_const(ty, ConstKind::Float([bits as u64, (bits >> 64) as u64]))
    }

    /// The zero of any type: `0`, `0.0`, `null`, `none` or `zeroinitializer`.
    pub fn const_zero(&self, ty: Type) -> Const {
        match self.type_kind(ty) {
            TypeKind::Int(_) => self.const_int(ty, 0),
            &TypeKind::Byte(width) => {
                self.intern_const(ty, ConstKind::Byte(self.const_int(self.int_type(width), 0)))
            }
            TypeKind::Float(_) => self.const_float(ty, 0),
            TypeKind::Pointer { .. } => self.intern_const(ty, ConstKind::Null),
            TypeKind::Token => Const::NONE,
            _ => self.intern_const(ty, ConstKind::Zero),
        }
    }

    /// `undef`
    pub fn const_undef(&self, ty: Type) -> Const {
        self.intern_const(ty, ConstKind::Undef)
    }

    /// `poison`, or `undef` if the module's LLVM has none.
    pub fn const_poison(&self, ty: Type) -> Const {
        match self.dialect.all_read(Feature::Poison) {
            true => self.intern_const(ty, ConstKind::Poison),
            false => self.const_undef(ty),
        }
    }

    /// `c"..."`, with no terminator added.
    pub fn const_bytes(&self, bytes: &[u8]) -> Const {
        let ty = self.array_type(Type::I8, bytes.len() as u64);
        self.intern_const(ty, ConstKind::Bytes(bytes.into()))
    }

    /// The address of a symbol, with the type that the symbol has now.
    pub fn const_symbol(&self, symbol: Symbol) -> Const {
        self.intern_const(self.symbol_type(symbol), ConstKind::Symbol(symbol))
    }

    /// A constant expression whose result type is `ty`.
    pub fn const_expr(&self, ty: Type, expr: ConstExpr) -> Const {
        self.intern_const(ty, ConstKind::Expr(Box::new(expr)))
    }

    /// Completes a `blockaddress` that was read before its block.
    pub(crate) fn resolve_const(&mut self, constant: Const, kind: ConstKind) {
        let ty = self.const_type(constant);
        self.constants
            .replace(constant.index(), ConstData { ty, kind });
    }
}

/// Looking at constants.
impl Tables {
    /// What a constant is.
    #[inline]
    pub fn const_kind(&self, constant: Const) -> &ConstKind {
        &self.constants.get(constant.index()).kind
    }

    /// The type of a constant.
    #[inline]
    pub fn const_type(&self, constant: Const) -> Type {
        self.constants.get(constant.index()).ty
    }

    /// The constant with this index, if there is one.
    #[inline]
    pub fn const_from_index(&self, index: usize) -> Option<Const> {
        self.constants.contains(index).then(|| Const::new(index))
    }

    /// How many constants there are. A constant's operands have lower indices than it has.
    pub fn const_count(&self) -> usize {
        self.constants.len()
    }

    /// The symbol whose address a constant is.
    #[inline]
    pub fn const_as_symbol(&self, constant: Const) -> Option<Symbol> {
        match *self.const_kind(constant) {
            ConstKind::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// An integer read as unsigned, if it fits.
    #[inline]
    pub fn const_as_u64(&self, constant: Const) -> Option<u64> {
        match self.const_kind(constant) {
            ConstKind::Int(value) => Some(*value),
            ConstKind::WideInt(words) => match words[..] {
                [word] if word as i64 >= 0 => Some(word),
                [word, 0] => Some(word),
                _ => None,
            },
            _ => None,
        }
    }

    /// An integer read as signed, if it fits.
    pub fn const_as_i64(&self, constant: Const) -> Option<i64> {
        match self.const_kind(constant) {
            ConstKind::Int(value) => Some(sign_extend(
                *value,
                self.int_width(self.const_type(constant))?,
            )),
            ConstKind::WideInt(words) if words.len() == 1 => Some(words[0] as i64),
            _ => None,
        }
    }

    /// All the words of an integer, least significant first, with zeros above its width.
    pub fn const_int_words(&self, constant: Const) -> Option<Vec<u64>> {
        match self.const_kind(constant) {
            ConstKind::Int(value) => Some(vec![*value]),
            ConstKind::WideInt(words) => {
                let width = self.int_width(self.const_type(constant))?;
                let mut words = words.to_vec();
                words.resize(width.div_ceil(64) as usize, sign_word(*words.last()?));
                *words.last_mut()? &= u64::MAX >> (63 - (width - 1) % 64);
                Some(words)
            }
            _ => None,
        }
    }

    /// The bits of a float.
    pub(crate) fn const_float_bits(&self, constant: Const) -> Option<u128> {
        match *self.const_kind(constant) {
            ConstKind::Float([low, high]) => Some(u128::from(high) << 64 | u128::from(low)),
            _ => None,
        }
    }

    /// A member of a struct, array or vector, however it is spelled.
    pub fn const_member(&self, constant: Const, index: u64) -> Option<Const> {
        let ty = self.const_type(constant);
        if self.member_count(ty).is_some_and(|count| index >= count) {
            return None;
        }
        let member_type = self.member_type(ty, index)?;
        match self.const_kind(constant) {
            ConstKind::Aggregate(members) => members.get(index as usize).copied(),
            ConstKind::Bytes(bytes) => {
                let bits = self.const_int(Type::I8, (*bytes.get(index as usize)?).into());
                Some(match member_type {
                    Type::I8 => bits,
                    _ => self.intern_const(member_type, ConstKind::Byte(bits)),
                })
            }
            ConstKind::Splat(member) => Some(*member),
            ConstKind::Zero => Some(self.const_zero(member_type)),
            ConstKind::Undef => Some(self.const_undef(member_type)),
            ConstKind::Poison => Some(self.const_poison(member_type)),
            _ => None,
        }
    }
}
