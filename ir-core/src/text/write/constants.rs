//! Constants.

use num_bigint::BigInt;

use super::remembered::Key;
use super::writer::{BAD_REFERENCE, Writer};
use crate::text::float;
use crate::{
    Block, Const, ConstExpr, ConstKind, Flags, FloatKind, InRange, InlineAsm, Symbol, Type,
    TypeKind, sign_extend,
};

impl Writer<'_> {
    pub(super) fn typed_constant(&mut self, constant: Const) -> &mut Self {
        self.remember(Key::TypedConst(constant), |writer| {
            let ty = writer.tables.const_type(constant);
            writer.ty(ty).put(" ").spell_constant(constant)
        })
    }

    pub(super) fn constant(&mut self, constant: Const) -> &mut Self {
        self.remember(Key::Const(constant), |it| it.spell_constant(constant))
    }

    fn spell_constant(&mut self, constant: Const) -> &mut Self {
        let ty = self.tables.const_type(constant);
        match self.tables.const_kind(constant) {
            &ConstKind::Int(value) if ty == Type::I1 => {
                self.put(if value == 0 { "false" } else { "true" })
            }
            &ConstKind::Int(value) => {
                self.number(sign_extend(value, self.tables.int_width(ty).unwrap_or(64)))
            }
            ConstKind::Null => self.put("null"),
            ConstKind::None => self.put("none"),
            ConstKind::Undef => self.put("undef"),
            ConstKind::Poison => self.put("poison"),
            ConstKind::Zero => self.put("zeroinitializer"),
            ConstKind::WideInt(words) => {
                let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
                self.put(BigInt::from_signed_bytes_le(&bytes).to_string())
            }
            ConstKind::Float(_) => {
                let bits = self.tables.const_float_bits(constant).unwrap_or_default();
                float::print(
                    &mut self.out,
                    bits,
                    self.tables.float_kind(ty).unwrap_or(FloatKind::Double),
                    self.tables.dialect,
                );
                self
            }
            ConstKind::Byte(Const::TRUE) => self.put("-1"),
            ConstKind::Byte(Const::FALSE) => self.put("0"),
            ConstKind::Byte(bits) => self.constant(*bits),
            ConstKind::Aggregate(members) => self.aggregate(ty, members),
            ConstKind::Bytes(bytes) => self.put("c").quoted(bytes),
            ConstKind::Splat(member) => self.put("splat (").typed_constant(*member).put(")"),
            ConstKind::Symbol(symbol) => self.symbol(*symbol),
            &ConstKind::BlockAddress { function, block } => self
                .put("blockaddress(")
                .function_and_block(function, block)
                .put(")"),
            ConstKind::DsoLocalEquivalent(symbol) => {
                self.put("dso_local_equivalent ").constant(*symbol)
            }
            ConstKind::NoCfi(symbol) => self.put("no_cfi ").constant(*symbol),
            ConstKind::PtrAuth(operands) => self
                .put("ptrauth (")
                .list(operands.iter().copied(), Self::typed_constant)
                .put(")"),
            ConstKind::InlineAsm(asm) => self.inline_asm(asm),
            ConstKind::Expr(expr) => self.expression(ty, expr),
        }
    }

    fn aggregate(&mut self, ty: Type, members: &[Const]) -> &mut Self {
        if let Some(body) = self.tables.struct_body(ty) {
            return self.braced(body.packed, members, Self::typed_constant);
        }
        let is_vector = matches!(self.tables.type_kind(ty), TypeKind::Vector { .. });
        let (open, close) = if is_vector { ("<", ">") } else { ("[", "]") };
        self.put(open)
            .list(members.iter().copied(), Self::typed_constant)
            .put(close)
    }

    /// `@name`
    pub(super) fn symbol(&mut self, symbol: Symbol) -> &mut Self {
        match self.tables.symbol_name(symbol) {
            Some(name) => self.sigil_name("@", name),
            None => {
                let number = self.numbering.symbol_number(symbol);
                self.put("@").slot(number)
            }
        }
    }

    /// `@function, %block`
    pub(super) fn function_and_block(&mut self, function: Symbol, block: Block) -> &mut Self {
        let numbering = self.numbering;
        self.symbol(function).put(", %");
        let body = numbering.bodies.and_then(|bodies| bodies.get(function));
        match body
            .filter(|body| block.index() < body.block_slots())
            .map(|body| body.name(block))
        {
            Some([]) => self.slot(numbering.block_number(function, block)),
            Some(name) => self.name(name),
            None => self.put(BAD_REFERENCE),
        }
    }

    fn inline_asm(&mut self, asm: &InlineAsm) -> &mut Self {
        self.put("asm ");
        for (name, _) in asm.flags.iter_names() {
            self.put(name.to_ascii_lowercase()).put(" ");
        }
        self.string(asm.text).put(", ").string(asm.constraints)
    }

    fn expression(&mut self, ty: Type, expr: &ConstExpr) -> &mut Self {
        self.put(expr.opcode.keyword())
            .flags(expr.flags)
            .put(" ")
            .keyword(expr.predicate.map(|predicate| predicate.keyword()));
        if let Some(InRange::Bytes(start, end)) = expr.in_range {
            self.put("inrange(")
                .number(start)
                .put(", ")
                .number(end)
                .put(") ");
        }
        self.put("(");
        if let Some(source) = expr.stored_type {
            self.ty(source).put(", ");
        }
        self.list(
            expr.operands.iter().zip(0..),
            |writer, (&operand, position)| {
                writer
                    .put_if(
                        expr.in_range == Some(InRange::Operand(position)),
                        "inrange ",
                    )
                    .typed_constant(operand)
            },
        );
        self.indices(&expr.indices);
        if expr.opcode.is_cast() {
            self.put(" to ").ty(ty);
        }
        self.put(")")
    }

    /// The indices of `extractvalue` or `insertvalue`, each with a comma in front.
    pub(super) fn indices(&mut self, indices: &[u32]) -> &mut Self {
        indices
            .iter()
            .fold(self, |writer, &index| writer.put(", ").number(index))
    }

    /// The flags that follow an opcode, each with a space in front.
    pub(super) fn flags(&mut self, mut flags: Flags) -> &mut Self {
        flags -=
            Flags::TAIL | Flags::MUSTTAIL | Flags::NOTAIL | Flags::CLEANUP | Flags::HAS_UNWIND_DEST;
        if flags.contains(Flags::INBOUNDS) {
            flags -= Flags::NUSW;
        }
        if flags.contains(Flags::FAST) {
            self.put(" fast");
            flags -= Flags::FAST;
        }
        while !flags.is_empty() {
            let lowest = Flags::from_bits_retain(1 << flags.bits().trailing_zeros());
            self.put(" ").put(lowest.keyword().unwrap_or_default());
            flags -= lowest;
        }
        self
    }

    /// Whether a constant names a symbol or block that is gone.
    pub(super) fn is_dangling(&self, constant: Const) -> bool {
        match *self.tables.const_kind(constant) {
            ConstKind::Symbol(symbol) => self.tables.is_erased_symbol(symbol),
            ConstKind::BlockAddress { function, block } => {
                self.numbering.bodies.is_some_and(|bodies| {
                    bodies.get(function).is_none_or(|body| {
                        block.index() >= body.block_slots() || body.is_erased(block)
                    })
                })
            }
            ref kind => kind
                .operands()
                .iter()
                .any(|&operand| self.is_dangling(operand)),
        }
    }
}
