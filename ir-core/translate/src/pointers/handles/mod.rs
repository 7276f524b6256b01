//! OpenCL and SPIR-V handles: pointers whose pointee is all that says what they are, or else
//! target types.

mod names;
mod uses;

pub(super) use names::mangled_struct_name;

use passmill_ir::map::TypeMap;
use passmill_ir::schema::{Carriers, TypeForm};
use passmill_ir::{
    AttrData, AttrKind, AttrList, AttrSet, Inst, Module, Opcode, Tables, Type, TypeKind,
};

use super::{Handles, all_types};
use crate::{Place, Report, Route};

/// What only a load of a pointer can have.
const POINTER_ATTACHMENTS: [&[u8]; 4] = [
    b"align",
    b"dereferenceable",
    b"dereferenceable_or_null",
    b"nonnull",
];

/// The pointer for each target type that is a handle.
pub(super) fn plan_pointers(tables: &Tables, report: &mut Report) -> TypeMap {
    let pointer = |ty: Type| {
        let (name, space) = names::struct_name(tables, ty)?;
        let pointee = match tables.dialect.has_typed_pointers() {
            true => tables.named_struct(tables.intern(name), None),
            false => Type::I8,
        };
        Some((ty, tables.pointer_to(pointee, space)))
    };
    let pointers: TypeMap = all_types(tables).filter_map(pointer).collect();
    if !pointers.is_empty() {
        report.rewritten("the target types of SPIR-V", Place::MODULE);
    }
    pointers
}

/// The target type for each handle that is to get one. Every other handle is reported.
pub(super) fn plan_target_types(module: &Module, route: &Route, report: &mut Report) -> TypeMap {
    let tables = &module.tables;
    let triple = tables.header.triple.as_deref().unwrap_or_default();
    let versions = TypeForm::Target.versions();
    let refusal = match route.pointers.handles {
        Handles::Pointers => Some("no target types were asked for"),
        Handles::ByTriple if !triple.starts_with(b"spir") => Some("the module is not for SPIR"),
        Handles::ByTriple if route.has(versions) => None,
        // Asking for them rules out the LLVMs that lack them.
        Handles::TargetTypes if route.to.some_read(versions) => None,
        Handles::ByTriple | Handles::TargetTypes => Some("this LLVM has no target types"),
    };
    let named = |ty: Type| {
        Some((
            names::handle_name(tables, ty)?,
            tables.address_space(ty)?,
            ty,
        ))
    };
    let mut handles: Vec<(&str, u32, Type)> = all_types(tables).filter_map(named).collect();
    handles.sort_unstable();
    let target = |&(name, _, ty): &(&str, u32, Type)| Some((ty, names::target_type(tables, name)?));
    let mut plan: TypeMap = match refusal {
        None => handles.iter().filter_map(target).collect(),
        Some(_) => TypeMap::default(),
    };
    let needed = uses::needed_as_pointers(module, route, &plan);
    for (name, space, ty) in handles {
        let spelling = match space {
            0 => format!("`%{name}*`"),
            _ => format!("`%{name} addrspace({space})*`"),
        };
        let reason = match plan.get(&ty) {
            None => refusal.unwrap_or("no target extension type is known for it"),
            Some(target) if needed.contains(target) => "the module uses it as a pointer",
            Some(_) => {
                report.rewritten(format!("{spelling} as a target type"), Place::MODULE);
                continue;
            }
        };
        plan.remove(&ty);
        let what = format!("a pointee, so {spelling} becomes a bare pointer: {reason}");
        report.dropped(what, Place::MODULE);
    }
    plan
}

/// Drops what was said of handles while they were pointers, and cannot be said of them now.
pub(super) fn drop_pointer_facts(module: &mut Module, route: &Route, report: &mut Report) {
    let tables = &mut module.tables;
    for symbol in tables.symbols().collect::<Vec<_>>() {
        let data = tables.symbol(symbol);
        if let Some((function, signature)) = data.function().zip(tables.signature(data.value_type))
        {
            let attrs = fit_attrs(tables, function.attrs, signature.result, &signature.params);
            let function = tables.symbol_mut(symbol).function_mut();
            function.into_iter().for_each(|it| it.attrs = attrs);
        }
    }
    route.edit_bodies(module, report, |tables, body, _| {
        for inst in body.insts().collect::<Vec<Inst>>() {
            let data = *body.inst(inst);
            if data.opcode.is_call() {
                let arguments = body.call_args(tables, inst).iter();
                let types: Vec<Type> = arguments.map(|&it| body.value_type(tables, it)).collect();
                body.inst_mut(inst).details = tables.edit_details(data.details, |details| {
                    details.attrs = fit_attrs(tables, details.attrs, data.ty, &types);
                });
            } else if data.opcode == Opcode::Load && is_target(tables, data.ty) {
                let mut attachments = body.attachments(inst).to_vec();
                attachments.retain(|it| !POINTER_ATTACHMENTS.contains(&tables.bytes(it.kind)));
                body.set_attachments(inst, &attachments);
            }
        }
    });
}

fn is_target(tables: &Tables, ty: Type) -> bool {
    matches!(tables.type_kind(ty), TypeKind::Target { .. })
}

/// `attrs` without those that only pointers carry, where the type is a target type.
fn fit_attrs(tables: &Tables, attrs: AttrList, result: Type, params: &[Type]) -> AttrList {
    let needs_pointer = |kind: AttrKind| {
        let is_about_pointee = matches!(kind, AttrKind::NoFree | AttrKind::WriteOnly);
        is_about_pointee || !kind.carriers().contains(Carriers::OTHER)
    };
    let fit = |set: &mut AttrSet, ty: Type| {
        if is_target(tables, ty) {
            *set = tables.filter_attrs(*set, |it: &AttrData| !it.kind().is_some_and(needs_pointer));
        }
    };
    let mut data = tables.attr_list(attrs).clone();
    fit(&mut data.result, result);
    (data.params.iter_mut().zip(params)).for_each(|(set, &ty)| fit(set, ty));
    tables.intern_attr_list(data)
}
