//! Random valid modules, built through the IR's own interface and not from text.

use fastrand::Rng;
use passmill_ir::*;

pub(crate) fn module(seed: u64, dialect: Dialect) -> Module {
    let mut module = Module::new(dialect);
    let mut random = Rng::with_seed(seed);
    for _ in 0..2 {
        let mut maker = Maker {
            tables: &module.tables,
            random: &mut random,
        };
        let (name, fields) = (maker.name(), maker.fields(1));
        let ty = module.tables.create_struct(&name);
        module.tables.set_struct_body(ty, Some(fields));
    }
    for index in 0..7 {
        let mut maker = Maker {
            tables: &module.tables,
            random: &mut random,
        };
        let name = maker.tables.intern(maker.name());
        let params: Vec<Type> = (0..3).map(|_| maker.ty(2)).collect();
        let mut data = if index < 4 {
            let variable = VariableData {
                initializer: Some(maker.constant(params[0])),
                ..VariableData::default()
            };
            SymbolData::new(SymbolKind::Variable(variable), params[0])
        } else {
            SymbolData::new(
                SymbolKind::Function(FunctionData::default()),
                maker.tables.function_type(params[0], &params, false),
            )
        };
        data.linkage = maker.pick(&[Linkage::External, Linkage::Private, Linkage::WeakOdr]);
        let symbol = module.tables.add_symbol(Some(name), data);
        if index >= 4 {
            let body = Maker {
                tables: &module.tables,
                random: &mut random,
            }
            .body(symbol, &params);
            module.set_body(symbol, body);
        }
    }
    module
}

struct Maker<'a> {
    tables: &'a Tables,
    random: &'a mut Rng,
}

impl Maker<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.random.choice(choices).unwrap()
    }

    /// Often empty, all digits, or in need of quotes.
    fn name(&mut self) -> Vec<u8> {
        (0..self.random.u32(..4))
            .map(|_| self.pick(b"ab.$-_019 \"\\\n;%\xC3\xFF"))
            .collect()
    }

    fn number_type(&mut self, is_float: bool) -> Type {
        match is_float {
            true => self
                .tables
                .intern_type(TypeKind::Float(self.pick(FloatKind::ALL))),
            false => self
                .tables
                .int_type(self.pick(&[1, 7, 8, 32, 32, 64, 65, 128, 200])),
        }
    }

    /// A number, or a vector of them.
    fn arithmetic_type(&mut self, is_float: bool) -> Type {
        let scalar = self.number_type(is_float);
        if self.random.u32(..3) == 0 {
            self.tables
                .vector_type(scalar, self.random.u32(1..4), false)
        } else {
            scalar
        }
    }

    fn fields(&mut self, depth: u32) -> StructBody {
        StructBody {
            fields: (0..self.random.u32(..4)).map(|_| self.ty(depth)).collect(),
            packed: self.random.bool(),
        }
    }

    fn ty(&mut self, depth: u32) -> Type {
        let tables = self.tables;
        match self.random.u32(..if depth == 0 { 3 } else { 7 }) {
            kind @ 0..2 => self.arithmetic_type(kind == 1),
            2 => Type::I8,
            3 => tables.pointer_to(self.ty(depth - 1), self.pick(&[0, 0, 3])),
            4 => tables.array_type(self.ty(depth - 1), self.random.u64(..4)),
            5 => tables.intern_type(TypeKind::Struct(self.fields(depth - 1))),
            _ => self
                .random
                .choice(tables.named_structs())
                .unwrap_or(Type::I32),
        }
    }

    fn constant(&mut self, ty: Type) -> Const {
        let tables = self.tables;
        match (self.random.u32(..12), tables.type_kind(ty)) {
            (0, _) => tables.const_undef(ty),
            (1, _) => tables.const_poison(ty),
            (2, _) => tables.const_zero(ty),
            (3..7, TypeKind::Int(_)) => {
                tables.const_int(ty, self.pick(&[1, -1, 255, i64::MIN, i64::MAX]))
            }
            (_, TypeKind::Int(_)) => {
                tables.const_int_from_words(ty, &[(); 4].map(|()| self.random.u64(..)))
            }
            (3..6, _) if ty == Type::DOUBLE => tables.const_float(
                ty,
                self.pick(&[0.1, -2.5, 1e300, 5e-324, f64::INFINITY])
                    .to_bits()
                    .into(),
            ),
            (_, TypeKind::Float(kind)) => {
                tables.const_float(ty, self.random.u128(..) >> (128 - kind.bits()))
            }
            (_, &TypeKind::Pointer { address_space, .. }) => {
                let Some(symbol) = self.random.choice(tables.symbols().collect::<Vec<_>>()) else {
                    return tables.const_zero(ty);
                };
                let address = tables.const_symbol(symbol);
                let opcode = if address_space == 0 {
                    Opcode::BitCast
                } else {
                    Opcode::AddrSpaceCast
                };
                if tables.const_type(address) == ty {
                    address
                } else {
                    tables.const_expr(ty, ConstExpr::new(opcode, &[address]))
                }
            }
            (
                3..8,
                &TypeKind::Array {
                    len,
                    element: Type::I8,
                },
            ) => tables.const_bytes(&(0..len).map(|_| self.random.u8(..)).collect::<Vec<_>>()),
            _ => {
                let members = (0..tables.member_count(ty).unwrap())
                    .map(|index| self.constant(tables.member_type(ty, index).unwrap()));
                tables.intern_const(ty, ConstKind::Aggregate(members.collect()))
            }
        }
    }

    fn value(&mut self, body: &Body, available: &[Value], ty: Type) -> Value {
        let suitable: Vec<_> = available
            .iter()
            .filter(|&&value| body.value_type(self.tables, value) == ty)
            .collect();
        self.random
            .choice(suitable)
            .copied()
            .unwrap_or_else(|| self.constant(ty).into())
    }

    /// Each block can use what it and the entry block define.
    fn body(&mut self, function: Symbol, params: &[Type]) -> Body {
        let mut body = Body::new(function, params);
        let blocks: Vec<Block> = (0..self.random.u32(2..6))
            .map(|_| body.create_block())
            .collect();
        let mut available: Vec<Vec<Value>> = Vec::new();
        let mut phis = Vec::new();
        for &block in &blocks {
            body.insert_block(block, None);
            let mut values = available
                .first()
                .cloned()
                .unwrap_or_else(|| body.args().map(Value::from).collect());
            if block != blocks[0] {
                let phi = body.create_inst(InstData::new(Opcode::Phi, self.pick(params)), &[]);
                body.append_inst(block, phi);
                phis.push((block, phi));
                values.push(phi.into());
            }
            for _ in 0..self.random.u32(..8) {
                let (mut data, operands) = self.instruction(&body, &values);
                data.ty = body.result_type(self.tables, &data, &operands).unwrap();
                let inst = body.create_inst(data, &operands);
                body.append_inst(block, inst);
                values.extend((data.ty != Type::VOID).then_some(Value::from(inst)));
            }
            // Every block but the entry gets a predecessor, which older LLVMs need for a phi.
            let other = self.pick(&blocks[1..]).into();
            let (opcode, operands) = match body.block_from_index(block.index() + 1).map(Value::from)
            {
                Some(next) if self.random.bool() => (
                    Opcode::Br,
                    vec![self.value(&body, &values, Type::I1), next, other],
                ),
                Some(next) => (
                    Opcode::Switch,
                    vec![
                        self.value(&body, &values, Type::I32),
                        next,
                        Const::I32_ONE.into(),
                        other,
                    ],
                ),
                None => (Opcode::Ret, vec![self.value(&body, &values, params[0])]),
            };
            let terminator = body.create_inst(InstData::new(opcode, Type::VOID), &operands);
            body.append_inst(block, terminator);
            available.push(values);
        }
        for (block, phi) in phis {
            for &from in &blocks {
                let entry = [
                    self.value(&body, &available[from.index()], body.inst(phi).ty),
                    from.into(),
                ];
                let edges = body.successors(from).filter(|&to| to == block).count();
                body.push_operands(phi, &entry.repeat(edges));
            }
        }
        for value in available
            .concat()
            .into_iter()
            .chain(blocks.into_iter().map(Value::from))
        {
            body.set_name(value, &self.name());
        }
        body
    }

    fn instruction(&mut self, body: &Body, values: &[Value]) -> (InstData, Vec<Value>) {
        use Opcode::*;
        let tables = self.tables;
        let opcode = self.pick(&[
            Add,
            Shl,
            SDiv,
            Or,
            FMul,
            FNeg,
            ICmp,
            FCmp,
            Select,
            Freeze,
            SiToFp,
            Alloca,
            Load,
            Store,
            GetElementPtr,
            InsertValue,
            Call,
        ]);
        let (int, float, any) = (
            self.arithmetic_type(false),
            self.arithmetic_type(true),
            body.value_type(tables, self.pick(values)),
        );
        let pointer = tables.pointer_to(any, 0);
        let mut data = InstData::new(opcode, any);
        let types = match opcode {
            Add | Shl | SDiv | Or | ICmp => vec![int, int],
            FMul | FCmp => vec![float, float],
            FNeg => vec![float],
            Select => vec![Type::I1, any, any],
            Freeze => vec![any],
            SiToFp => {
                data.ty = tables.with_shape_of(int, self.number_type(true));
                vec![int]
            }
            Alloca => vec![Type::I32],
            Load => vec![pointer],
            Store => vec![any, pointer],
            GetElementPtr => vec![pointer, self.number_type(false)],
            InsertValue => {
                data.details =
                    tables.edit_details(data.details, |details| details.indices = [1].into());
                vec![tables.array_type(any, 2), any]
            }
            _ => {
                let signature = tables.function_type(any, &[int], self.random.bool());
                data.stored_type = Some(signature);
                vec![int, tables.pointer_to(signature, 0)]
            }
        };
        if matches!(opcode, Alloca | GetElementPtr) {
            data.stored_type = Some(any);
        }
        if matches!(opcode, Alloca | Load | Store) {
            data.align = Align::from_bytes(1 << self.random.u32(..12));
        }
        data.predicate = self.random.choice(
            Predicate::ALL
                .iter()
                .copied()
                .filter(|predicate| predicate.suits(opcode))
                .collect::<Vec<_>>(),
        );
        let mut flags = Flags::NUW | Flags::NSW | Flags::EXACT | Flags::VOLATILE | Flags::TAIL;
        flags.set(Flags::FAST, matches!(opcode, FMul | FNeg | FCmp));
        flags.set(
            Flags::DISJOINT | Flags::SAMESIGN,
            !tables.dialect.has_typed_pointers(),
        );
        flags = if opcode == GetElementPtr {
            Flags::INBOUNDS
        } else {
            flags & opcode.allowed_flags()
        };
        data.flags = flags & Flags::from_bits_truncate(self.random.u32(..));
        (
            data,
            types
                .into_iter()
                .map(|ty| self.value(body, values, ty))
                .collect(),
        )
    }
}
