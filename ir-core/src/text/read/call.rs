//! `call`, `invoke` and `callbr`.

use smallvec::{SmallVec, smallvec};

use super::body::BodyParser;
use super::constants::undefined_symbol;
use super::cursor::Cursor;
use super::directory::{ImplicitIntrinsic, PointerMode};
use super::error::{Error, Result};
use super::parser::{Parser, cached};
use super::symbols::flag_named;
use crate::schema::Feature;
use crate::{
    AsmFlags, AttrListData, AttrSet, Bundle, Const, ConstKind, DetailsData, Flags, InlineAsm,
    InstData, Opcode, Symbol, Type, TypeKind, Value,
};

impl BodyParser<'_, '_, '_> {
    pub(super) fn call(&mut self, data: &mut InstData) -> Result<()> {
        let calling_conv = self.parser.calling_conv()?;
        // Those of the function, the result and each argument.
        let mut attrs: SmallVec<[AttrSet; 8]> =
            smallvec![AttrSet::EMPTY, self.parser.value_attrs()?];
        let address_space = self
            .parser
            .optional_address_space()?
            .unwrap_or(self.parser.directory.program_address_space);
        let type_start = self.parser.text.offset;
        let stated = self.parser.ty()?;

        // The callee's type can depend on the arguments, so it is read after them.
        let at_callee = self.parser.text;
        skip_callee(&mut self.parser.text);
        let arguments_start = self.parser.text.offset;
        self.arguments(data.flags, &mut attrs)?;
        let function_type = self.function_type(type_start, stated)?;
        let after_arguments = std::mem::replace(&mut self.parser.text, at_callee);
        let callee_type = self.parser.pointer_to(function_type, address_space);
        let opaque_type = self.opaque_callee_type(address_space);
        let callee = self.callee(opaque_type.unwrap_or(callee_type), function_type)?;
        if self.parser.text.offset != arguments_start {
            return Err(self.parser.text.expected("`(`"));
        }
        self.parser.text = after_arguments;

        attrs[0] = self.parser.function_attrs(None)?;
        let tables = self.parser.tables;
        data.stored_type = Some(function_type);
        data.details = cached(
            &mut self.parser.worker.caches.calls,
            (calling_conv, attrs),
            |(_, sets)| {
                let attrs = tables.intern_attr_list(AttrListData {
                    function: sets[0],
                    result: sets[1],
                    params: sets[2..].to_vec(),
                });
                tables.intern_details(DetailsData {
                    calling_conv,
                    attrs,
                    ..DetailsData::default()
                })
            },
        );
        if self.parser.text.eat(b'[') {
            let bundles = self.bundles()?;
            data.details =
                tables.edit_details(data.details, |details| details.bundles = bundles.into());
        }
        self.destinations(data.opcode)?;
        self.push(callee, callee_type);
        Ok(())
    }

    fn arguments(&mut self, flags: Flags, attrs: &mut SmallVec<[AttrSet; 8]>) -> Result<()> {
        self.parser.text.expect(b'(')?;
        while self.parser.text.next_item(self.operands.is_empty(), b')')? {
            if flags.contains(Flags::MUSTTAIL) && self.parser.text.eat_ellipsis() {
                return self.parser.text.expect(b')');
            }
            let ty = self.parser.first_class_type()?;
            attrs.push(if ty == Type::METADATA {
                AttrSet::EMPTY
            } else {
                self.parser.value_attrs()?
            });
            self.operand(ty)?;
        }
        Ok(())
    }

    /// The function type of a call that states it, or states only the result type.
    fn function_type(&mut self, offset: usize, stated: Type) -> Result<Type> {
        let tables = self.parser.tables;
        let Some(signature) = tables.signature(stated) else {
            self.parser.check_result_type(offset, stated)?;
            let mut key = SmallVec::from_slice(self.types);
            key.push(stated);
            return Ok(cached(
                &mut self.parser.worker.caches.function_types,
                key,
                |_| tables.function_type(stated, self.types, false),
            ));
        };
        let fits = if signature.variadic {
            self.types.starts_with(&signature.params)
        } else {
            **self.types == *signature.params
        };
        if !fits {
            return Err(Error::new(
                offset,
                format!(
                    "the arguments do not suit the type `{}`",
                    self.parser.type_name(stated)
                ),
            ));
        }
        Ok(stated)
    }

    /// The type of the callee if it is a `ptr` defined above, which LLVM 13 calls beside typed
    /// pointers.
    fn opaque_callee_type(&self, address_space: u32) -> Option<Type> {
        let mut text = self.parser.text;
        if self.parser.directory.pointer_mode != PointerMode::Mixed || text.peek() != b'%' {
            return None;
        }
        let ty = self.locals.get(&text.name().ok()?)?.ty;
        let opaque = TypeKind::Pointer {
            address_space,
            pointee: None,
        };
        (*self.parser.tables.type_kind(ty) == opaque).then_some(ty)
    }

    fn callee(&mut self, ty: Type, function_type: Type) -> Result<Value> {
        let parser = &mut *self.parser;
        let start = parser.text.offset;
        if parser.text.peek() == b'@' {
            let name = parser.text.name()?;
            let symbol = match parser.directory.symbols.get(&name) {
                Some(symbol) => symbol,
                None if name.text().starts_with(b"llvm.") => {
                    parser.implicit_intrinsic(name.text(), function_type, start)
                }
                None => return Err(undefined_symbol(start, &name)),
            };
            return Ok(parser.address_of(symbol, ty, start).into());
        }
        match parser.text.eat_word("asm") {
            true => parser.inline_asm(function_type).map(Value::from),
            false => self.value(ty),
        }
    }

    fn bundles(&mut self) -> Result<Vec<Bundle>> {
        let mut bundles = Vec::new();
        while self.parser.text.next_item(bundles.is_empty(), b']')? {
            let mut bundle = Bundle {
                tag: self.parser.string()?,
                len: 0,
            };
            self.parser.text.expect(b'(')?;
            while self.parser.text.next_item(bundle.len == 0, b')')? {
                self.typed_operand()?;
                bundle.len += 1;
            }
            bundles.push(bundle);
        }
        Ok(bundles)
    }

    fn destinations(&mut self, opcode: Opcode) -> Result<()> {
        if opcode == Opcode::Call {
            return Ok(());
        }
        if opcode == Opcode::CallBr && self.types.last() == Some(&Type::LABEL) {
            return Err(self
                .parser
                .text
                .error("the last argument of a `callbr` cannot be a label"));
        }
        self.parser.text.expect_word("to")?;
        self.label_operand()?;
        if opcode == Opcode::CallBr {
            return self.label_list();
        }
        self.parser.text.expect_word("unwind")?;
        self.label_operand()
    }
}

impl Parser<'_, '_> {
    fn inline_asm(&mut self, function_type: Type) -> Result<Const> {
        let mut flags = AsmFlags::empty();
        while let Some(flag) = self.text.eat_keyword(flag_named::<AsmFlags>) {
            flags |= flag;
        }
        if flags.contains(AsmFlags::UNWIND) {
            self.needs(Feature::UnwindingAssembly);
        }
        let text = self.string()?;
        self.text.expect(b',')?;
        let asm = InlineAsm {
            function_type,
            text,
            constraints: self.string()?,
            flags,
        };
        let ty = self.pointer_to(function_type, 0);
        Ok(self.intern_const(ty, ConstKind::InlineAsm(Box::new(asm))))
    }

    /// The symbol for an intrinsic that is called without a declaration.
    fn implicit_intrinsic(&mut self, name: &[u8], function_type: Type, offset: usize) -> Symbol {
        self.needs(Feature::UndeclaredIntrinsics);
        let mut intrinsics = self.directory.implicit.lock();
        let symbol = Symbol::new(self.directory.symbol_count + intrinsics.len());
        let intrinsic = intrinsics
            .entry(name.to_vec())
            .or_insert(ImplicitIntrinsic {
                symbol,
                first_call: offset,
                function_type,
            });
        if offset < intrinsic.first_call {
            (intrinsic.first_call, intrinsic.function_type) = (offset, function_type);
        }
        intrinsic.symbol
    }
}

fn skip_callee(text: &mut Cursor<'_>) {
    let word = text.word();
    text.skip_token();
    match word {
        b"" | b"null" | b"undef" | b"poison" | b"zeroinitializer" => {}
        b"asm" | b"dso_local_equivalent" | b"no_cfi" => {
            while !matches!(text.peek(), b'(' | 0) {
                text.skip_token();
            }
        }
        _ => {
            while let word @ [_, ..] = text.word() {
                text.skip_token();
                if word == b"inrange" {
                    text.skip_parentheses();
                }
            }
            text.skip_parentheses();
        }
    }
}
