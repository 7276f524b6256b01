//! The casts that imported code needs under typed pointers, or no longer needs without them.

use rustc_hash::FxHashMap;

use crate::map::types::remove_casts;
use crate::{
    AttrList, AttrPlace, Body, Const, ConstExpr, ConstKind, Flags, InsertPoint, Inst, InstData,
    Opcode, Tables, Type, Value,
};

/// The attributes whose type must be the pointee of their parameter.
/// A pointer type, or a vector of them, with another pointee. Any other type stays.
pub(super) fn pointing_to(tables: &Tables, pointer: Type, pointee: Type) -> Type {
    let space = tables.address_space(tables.scalar_type(pointer));
    space.map_or(pointer, |space| {
        tables.with_shape_of(pointer, tables.pointer_to(pointee, space))
    })
}

pub(super) fn strip_bitcast(tables: &Tables, constant: Const) -> Const {
    match tables.const_kind(constant) {
        ConstKind::Expr(expr) if expr.opcode == Opcode::BitCast => expr.operands[0],
        _ => constant,
    }
}

/// A constant pointer as another pointer type.
pub(super) fn cast_constant(tables: &Tables, constant: Const, to: Type) -> Const {
    if tables.const_type(constant) == to {
        return constant;
    }
    let source = strip_bitcast(tables, constant);
    let space = |ty: Type| tables.address_space(tables.scalar_type(ty));
    let from = tables.const_type(source);
    match tables.const_kind(source) {
        _ if from == to => source,
        _ if space(from) != space(to) => {
            tables.const_expr(to, ConstExpr::new(Opcode::AddrSpaceCast, &[source]))
        }
        kind @ (ConstKind::Null | ConstKind::Undef | ConstKind::Poison) => {
            tables.intern_const(to, kind.clone())
        }
        _ => tables.const_expr(to, ConstExpr::new(Opcode::BitCast, &[source])),
    }
}

/// Whether two function types would be one under opaque pointers.
pub(super) fn is_alike(tables: &Tables, a: Type, b: Type) -> bool {
    let plain = |&ty: &Type| pointing_to(tables, ty, Type::I8);
    let signatures = tables.signature(a).zip(tables.signature(b));
    signatures.is_some_and(|(a, b)| {
        (plain(&a.result), a.variadic) == (plain(&b.result), b.variadic)
            && a.params.iter().map(plain).eq(b.params.iter().map(plain))
    })
}

/// `ty` for a parameter, with the pointee that an attribute such as `byval` demands.
fn fit_parameter(tables: &Tables, ty: Type, attrs: AttrList, position: usize) -> Type {
    let mut attrs = tables.attrs(tables.attrs_at(attrs, AttrPlace::Param(position)));
    let pointee = attrs.find_map(|attr| attr.kind().and(attr.stored_type()));
    pointee.map_or(ty, |pointee| pointing_to(tables, ty, pointee))
}

/// A function type with the pointees that its attributes demand.
pub(super) fn fit_signature(tables: &Tables, ty: Type, attrs: AttrList) -> Type {
    tables.signature(ty).map_or(ty, |signature| {
        let fit = |(position, &param)| fit_parameter(tables, param, attrs, position);
        let params: Vec<Type> = signature.params.iter().enumerate().map(fit).collect();
        tables.function_type(signature.result, &params, signature.variadic)
    })
}

/// Makes an imported body well typed as a function of the type `function_type`.
pub(super) fn fit_body(tables: &Tables, body: &mut Body, function_type: Type) {
    let insts: Vec<Inst> = body.insts().collect();
    if let Some(signature) = tables
        .signature(function_type)
        .filter(|_| tables.dialect.has_typed_pointers())
    {
        let mut fitter = Fitter {
            tables,
            result: signature.result,
            expected: FxHashMap::default(),
            casts: FxHashMap::default(),
        };
        for (arg, &ty) in body.args().zip(&signature.params) {
            fitter.note(arg.into(), body.arg_type(arg), ty);
            body.set_arg_type(arg, ty);
        }
        insts.iter().for_each(|&inst| fitter.retype(body, inst));
        insts
            .iter()
            .for_each(|&inst| fitter.fit_operands(body, inst));
    }
    let is_idle = |&inst: &Inst| {
        body.opcode(inst) == Opcode::BitCast
            && body.value_type(tables, body.operands(inst)[0]) == body.inst(inst).ty
    };
    let idle: Vec<Inst> = insts.into_iter().filter(is_idle).collect();
    remove_casts(tables, body, &idle);
}

struct Fitter<'a> {
    tables: &'a Tables,
    /// What the function returns.
    result: Type,
    /// The values that have got another pointee, each with the type that its users expect.
    expected: FxHashMap<Value, Type>,
    /// Their casts back to that type.
    casts: FxHashMap<Value, Value>,
}

impl Fitter<'_> {
    fn note(&mut self, value: Value, old: Type, new: Type) {
        if old != new {
            self.expected.insert(value, old);
        }
    }

    /// Gives an `alloca`, a GEP or a call the type that it has under typed pointers.
    fn retype(&mut self, body: &mut Body, inst: Inst) {
        let mut data = *body.inst(inst);
        let Some(stored) = data.stored_type else {
            return;
        };
        if data.opcode.is_call() {
            let ty = self.callee_type(body, inst).unwrap_or(stored);
            data.stored_type = Some(fit_signature(
                self.tables,
                ty,
                self.tables.details(data.details).attrs,
            ));
        }
        let ty = body
            .result_type(self.tables, &data, body.operands(inst))
            .unwrap_or(data.ty);
        self.note(inst.into(), data.ty, ty);
        data.ty = ty;
        *body.inst_mut(inst) = data;
    }

    /// The type of the function that is called, if the call can take it on and so stay direct.
    fn callee_type(&self, body: &Body, call: Inst) -> Option<Type> {
        let (tables, data) = (self.tables, body.inst(call));
        let callee = strip_bitcast(tables, body.callee(call)?.as_const()?);
        let ty = tables.symbol(tables.const_as_symbol(callee)?).value_type;
        let has_room_for_cast =
            data.opcode == Opcode::Call && !data.flags.contains(Flags::MUSTTAIL);
        let fits = has_room_for_cast || tables.signature(ty)?.result == data.ty;
        (fits && is_alike(tables, ty, data.stored_type?)).then_some(ty)
    }

    fn fit_operands(&mut self, body: &mut Body, inst: Inst) {
        for position in 0..body.operands(inst).len() {
            let operand = body.operands(inst)[position];
            let fitted = match self.required_type(body, inst, position) {
                Some(ty) => self.cast(body, operand, ty, InsertPoint::Before(inst)),
                None => self.as_expected(body, operand),
            };
            body.set_operand(inst, position, fitted);
        }
    }

    /// The type that an operand must have, if that is not simply the one that it was imported with.
    fn required_type(&self, body: &Body, inst: Inst, position: usize) -> Option<Type> {
        let (tables, data, operands) = (self.tables, body.inst(inst), body.operands(inst));
        let expected = |position: usize| {
            let operand = operands[position];
            (self.expected.get(&operand).copied())
                .unwrap_or_else(|| body.value_type(tables, operand))
        };
        let pointee = match (data.opcode, position) {
            (Opcode::Ret, 0) => return Some(self.result),
            (Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::PtrToInt, 0) => {
                return Some(body.value_type(tables, operands[0]));
            }
            (Opcode::Load, 0) => data.ty,
            (Opcode::Store, 1) => expected(0),
            (Opcode::CmpXchg | Opcode::AtomicRmw, 0) => expected(1),
            (Opcode::GetElementPtr, 0) => data.stored_type?,
            (opcode, _) if opcode.is_call() && position + 1 == operands.len() => data.stored_type?,
            (opcode, _) if opcode.is_call() && position < body.call_args(tables, inst).len() => {
                let fixed = tables
                    .signature(data.stored_type?)?
                    .params
                    .get(position)
                    .copied();
                let attrs = tables.details(data.details).attrs;
                return fixed
                    .or_else(|| Some(fit_parameter(tables, expected(position), attrs, position)));
            }
            _ => return None,
        };
        Some(pointing_to(tables, expected(position), pointee))
    }

    /// The cast goes behind the definition, which is the one place that also suits a phi.
    fn as_expected(&mut self, body: &mut Body, value: Value) -> Value {
        let Some((&ty, entry)) = self.expected.get(&value).zip(body.entry_block()) else {
            return value;
        };
        if !self.casts.contains_key(&value) {
            let point = value
                .as_inst()
                .map_or(InsertPoint::Start(entry), InsertPoint::After);
            let cast = self.cast(body, value, ty, point);
            self.casts.insert(value, cast);
        }
        self.casts[&value]
    }

    fn cast(&self, body: &mut Body, value: Value, to: Type, point: InsertPoint) -> Value {
        let tables = self.tables;
        if let Some(constant) = value.as_const() {
            if let (ConstKind::InlineAsm(asm), Some(function_type)) =
                (tables.const_kind(constant), tables.pointee(to))
            {
                let mut asm = asm.clone();
                asm.function_type = function_type;
                return tables.intern_const(to, ConstKind::InlineAsm(asm)).into();
            }
            return cast_constant(tables, constant, to).into();
        }
        if body.value_type(tables, value) == to {
            return value;
        }
        let mut data = InstData::new(Opcode::BitCast, to);
        if let InsertPoint::Before(anchor) | InsertPoint::After(anchor) = point {
            data.debug_loc = body.inst(anchor).debug_loc;
        }
        let cast = body.create_inst(data, &[value]);
        body.insert_inst(cast, point);
        cast.into()
    }
}
