//! Giving a function, or a call, another signature in place.

use super::MapError;
use super::casts::cast_constant;
use super::debug::forbid_debuggers_calls;
use crate::{
    AttrKind, AttrList, AttrSet, Body, FunctionType, Inst, Md, MdNode, Module, Symbol, Tables,
    Type, Value,
};

/// A new signature, and where its parameters come from.
#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    /// The function type.
    pub ty: Type,
    /// For each parameter, the position of the old one that it is, if it is not new.
    pub origins: &'a [Option<usize>],
}

impl Signature<'_> {
    /// The old signature and the new one, if the one can become the other.
    fn check(self, tables: &Tables, old: Type) -> Result<[FunctionType; 2], MapError> {
        let (Some(old), Some(new)) = (tables.signature(old), tables.signature(self.ty)) else {
            return Err(MapError::new("a function type is needed"));
        };
        if self.origins.len() != new.params.len() || old.variadic != new.variadic {
            return Err(MapError::new(
                "each parameter needs an origin, and variable arguments must stay as they are",
            ));
        }
        let mut unused: Vec<Option<Type>> = old.params.iter().copied().map(Some).collect();
        for (position, (origin, &ty)) in self.origins.iter().zip(&new.params).enumerate() {
            if origin.is_some_and(|it| unused.get_mut(it).and_then(Option::take) != Some(ty)) {
                return Err(MapError::new(format_args!(
                    "the origin of parameter {position} is no parameter of its type, or is taken"
                )));
            }
        }
        Ok([old.clone(), new.clone()])
    }

    /// Parameters take their attributes along. Those about the old signature go.
    fn attributes(
        self,
        tables: &Tables,
        list: AttrList,
        [old, new]: &[FunctionType; 2],
    ) -> AttrList {
        let without = |set, unwanted: &[AttrKind]| {
            tables.filter_attrs(set, |it| {
                !it.kind().is_some_and(|it| unwanted.contains(&it))
            })
        };
        let mut attrs = tables.attr_list(list).clone();
        let of = |origin: &Option<usize>| attrs.params.get((*origin)?).copied();
        let variable = attrs.params.iter().skip(old.params.len()).copied();
        let fixed = self.origins.iter().map(|it| of(it).unwrap_or_default());
        attrs.params = fixed.chain(variable).collect();
        attrs.function = without(attrs.function, &[AttrKind::AllocSize, AttrKind::AllocKind]);
        if old.result != new.result {
            attrs.result = AttrSet::EMPTY;
            (attrs.params.iter_mut()).for_each(|set| *set = without(*set, &[AttrKind::Returned]));
        }
        tables.intern_attr_list(attrs)
    }
}

/// Gives a function another signature. Its `ret`s, its calls and the constants that name it stay.
///
/// # Errors
///
/// If the origins are wrong, or a parameter that goes is used. Nothing has changed then.
pub fn retype_function(
    module: &mut Module,
    function: Symbol,
    signature: Signature<'_>,
) -> Result<(), MapError> {
    let Module { tables, bodies, .. } = module;
    let types = signature.check(tables, tables.symbol(function).value_type)?;
    if let Some(body) = bodies.get_mut(function) {
        rearrange_parameters(tables, body, signature.origins, &types[1].params)?;
    }
    let mut data = tables.symbol(function).clone();
    data.value_type = signature.ty;
    // These name parameters by position.
    data.attachments
        .retain_mut(|it| match tables.bytes(it.kind) {
            kind if kind.starts_with(b"kernel_arg_") => {
                (rearranged(tables, it.node, signature.origins).map(|new| it.node = new)).is_some()
            }
            kind => kind != b"callback",
        });
    if let Some(header) = data.function_mut() {
        header.attrs = signature.attributes(tables, header.attrs, &types);
    }
    *tables.symbol_mut(function) = data;
    forbid_debuggers_calls(tables, function);
    Ok(())
}

fn rearrange_parameters(
    tables: &Tables,
    body: &mut Body,
    origins: &[Option<usize>],
    types: &[Type],
) -> Result<(), MapError> {
    let mut positions = vec![None; body.args().len()];
    for (position, origin) in origins.iter().enumerate() {
        origin.iter().for_each(|&it| positions[it] = Some(position));
    }
    let mut old = Vec::new();
    for (arg, position) in body.args().zip(positions) {
        let uses: Vec<_> = body.uses(arg).collect();
        if position.is_none() && uses.iter().any(|it| body.inst_block(it.user).is_some()) {
            let message = format!("parameter {} is still used", arg.index());
            return Err(MapError::new(message).at_symbol(body.function()));
        }
        old.push((position, uses, body.arg_type(arg), body.name(arg).to_vec()));
    }
    for arg in body.args() {
        body.set_name(arg, b"");
    }
    body.set_parameters(types);
    for (position, uses, ty, name) in old {
        let arg = position.and_then(|it| body.arg_from_index(it));
        let value = arg.map_or_else(|| tables.const_undef(ty).into(), Value::from);
        body.set_name(value, &name);
        for used in uses {
            body.set_operand(used.user, used.index, value);
        }
    }
    Ok(())
}

/// OpenCL's `!kernel_arg_*` lists have an item for each parameter. Nothing is known of a new one.
fn rearranged(tables: &Tables, list: MdNode, origins: &[Option<usize>]) -> Option<MdNode> {
    let fields = tables.md_node(list).fields();
    let item = |origin: &Option<usize>| Some(fields.get((*origin)?)?.value());
    let items: Vec<Md> = origins.iter().map(item).collect::<Option<_>>()?;
    Some(tables.intern_md_tuple(&items))
}

/// Gives a call another signature. New arguments are poison, and its callee stays.
///
/// # Errors
///
/// If the origins are wrong, or a result that gets another type is used. Nothing has changed then.
pub fn retype_call(
    tables: &Tables,
    body: &mut Body,
    call: Inst,
    signature: Signature<'_>,
) -> Result<(), MapError> {
    let mut data = *body.inst(call);
    let types = signature.check(tables, data.stored_type.unwrap_or(Type::VOID))?;
    let ([old, new], args) = (&types, body.call_args(tables, call));
    let (Some(callee), true) = (body.callee(call), args.len() >= old.params.len()) else {
        return Err(MapError::new("a call with all its arguments is needed"));
    };
    let argument = |(origin, &ty): (&Option<usize>, &Type)| {
        origin.map_or_else(|| tables.const_poison(ty).into(), |it| args[it])
    };
    let args: Vec<Value> = signature
        .origins
        .iter()
        .zip(&new.params)
        .map(argument)
        .collect();
    if old.result != new.result {
        if body.has_uses(call) {
            return Err(MapError::new("the result is still used").at_inst(body, call));
        }
        // These can only be about the result.
        data.flags -= crate::Flags::FAST;
        let mut attachments = body.attachments(call).to_vec();
        attachments.retain(|it| !matches!(tables.bytes(it.kind), b"range" | b"fpmath"));
        body.set_attachments(call, &attachments);
        body.set_name(call, b"");
    }
    (data.ty, data.stored_type) = (new.result, Some(signature.ty));
    data.details = tables.edit_details(data.details, |details| {
        details.attrs = signature.attributes(tables, details.attrs, &types);
    });
    *body.inst_mut(call) = data;
    body.splice_operands(call, 0..old.params.len(), &args);

    let space = tables.address_space(body.value_type(tables, callee));
    let pointer = tables.pointer_to(signature.ty, space.unwrap_or(0));
    let callee = match callee.as_const() {
        Some(constant) => cast_constant(tables, constant, pointer).into(),
        None => super::code::Cursor::before(body, call).cast(tables, body, callee, pointer),
    };
    body.set_operand(call, body.operands(call).len() - 1, callee);
    Ok(())
}
