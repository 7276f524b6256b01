//! The headers of functions and variables, and the module's own.

use passmill_ir::map::upgrades::FunctionUpgrades;
use passmill_ir::schema::Feature;
use passmill_ir::{
    AssemblyTarget, CallingConv, ConstKind, Linkage, Module, SanitizerFlags, Symbol, SymbolData,
    Tables, Type,
};
use rustc_hash::FxHashMap;

use super::attachments::{self, Verdict};
use super::attributes::{Holder, Respelling};
use crate::{Place, Report, Route};

pub(super) fn translate(module: &mut Module, route: &Route, report: &mut Report) {
    let tables = &mut *module.tables;
    let (mut upgrades, mut lists) = (FunctionUpgrades::default(), FxHashMap::default());
    for symbol in tables.symbols().collect::<Vec<_>>() {
        let place = Place::symbol(tables, symbol);
        let mut data = tables.symbol(symbol).clone();
        let (ty, holder) = (data.value_type, holder(tables, symbol));
        if let Some(function) = data.function_mut()
            && let Some(signature) = tables.signature(ty)
        {
            let section = upgrades.apply(tables, &mut function.attrs, route.target());
            let (attrs, deeds) = lists
                .entry((function.attrs, ty, holder))
                .or_insert_with(|| {
                    let deeds = Vec::new();
                    let mut respelling = Respelling {
                        tables,
                        route,
                        holder,
                        deeds,
                    };
                    let attrs =
                        respelling.list(function.attrs, signature.result, &signature.params);
                    (attrs, respelling.deeds)
                });
            function.attrs = *attrs;
            for (action, what) in deeds {
                report.add(*action, what.clone(), place, 1);
            }
            if let Some(cause) = lacking_convention(tables, route, function.calling_conv) {
                report.refused(cause, place);
            }
            if !route.has(Feature::PreferredAlignment) && function.preferred_align.take().is_some()
            {
                report.dropped(Feature::PreferredAlignment.keyword(), place);
            }
            data.section = section.or(data.section);
        }
        variable(tables, route, symbol, &mut data, report);
        if data.linkage == Linkage::Private
            && !route.has(Feature::PrivateComdatKey)
            && tables
                .find_comdat(tables.symbol_name_bytes(symbol))
                .is_some()
        {
            data.linkage = Linkage::Internal;
            report.rewritten(Feature::PrivateComdatKey.keyword(), place);
        }
        data.attachments.retain(|&attachment| {
            let verdict = attachments::on_symbol(tables, route, attachment);
            let what = || attachments::name(tables, attachment.kind);
            match verdict {
                Verdict::Drop => report.dropped(what(), place),
                Verdict::Refuse => report.refused(route.lacks(what()), place),
                Verdict::Keep | Verdict::WithoutOrigin => {}
            }
            verdict != Verdict::Drop
        });
        *tables.symbol_mut(symbol) = data;
    }
    if !route.has(Feature::AssemblyBlocks) {
        for block in std::mem::take(&mut tables.header.asm) {
            if block.target != AssemblyTarget::default() {
                report.dropped("the properties of 'module asm'", Place::MODULE);
            }
            for line in block.lines {
                tables
                    .header
                    .add_assembly(&AssemblyTarget::default(), &line);
            }
        }
    }
}

pub(super) fn holder(tables: &Tables, function: Symbol) -> Holder {
    match tables.symbol_name_bytes(function).starts_with(b"llvm.") {
        true => Holder::Intrinsic,
        false => Holder::Function,
    }
}

/// Any LLVM reads a convention's number, but only some can compile it.
pub(super) fn lacking_convention(
    tables: &Tables,
    route: &Route,
    convention: CallingConv,
) -> Option<String> {
    let name = match convention {
        CallingConv::Unknown(name) => tables.bytes(name),
        CallingConv::Number(_) => {
            let named = convention.named().filter(|it| !route.has(it.versions()))?;
            named.keyword().as_bytes()
        }
    };
    Some(route.lacks(format_args!(
        "the calling convention '{}'",
        name.escape_ascii()
    )))
}

fn variable(
    tables: &Tables,
    route: &Route,
    symbol: Symbol,
    data: &mut SymbolData,
    report: &mut Report,
) {
    let (place, ty) = (Place::symbol(tables, symbol), data.value_type);
    let Some(variable) = data.variable_mut() else {
        return;
    };
    // The others only advise a sanitizer that may run later.
    let needed = variable.sanitizers & SanitizerFlags::SANITIZE_MEMTAG;
    if !route.has(Feature::SanitizerKeywords) && variable.sanitizers != needed {
        variable.sanitizers = needed;
        report.dropped(Feature::SanitizerKeywords.keyword(), place);
    }
    if !route.has(Feature::ShortConstructors)
        && tables.is_short_constructor_list(tables.symbol_name_bytes(symbol), ty)
        && let Some(long) = with_keys(tables, ty, &mut variable.initializer)
    {
        data.value_type = long;
        report.rewritten(Feature::ShortConstructors.keyword(), place);
    }
}

/// Gives each entry of a list of constructors a null key, and returns the list's new type.
fn with_keys(tables: &Tables, ty: Type, list: &mut Option<passmill_ir::Const>) -> Option<Type> {
    let key = tables.const_zero(tables.pointer_to(Type::I8, 0));
    let fields = &tables.struct_body(tables.member_type(ty, 0)?)?.fields;
    let entry_type = tables.struct_type(&[fields[0], fields[1], tables.const_type(key)], false);
    let ty = tables.array_type(entry_type, tables.member_count(ty)?);
    let lengthen = |&entry| {
        let members = [
            tables.const_member(entry, 0)?,
            tables.const_member(entry, 1)?,
            key,
        ];
        Some(tables.intern_const(entry_type, ConstKind::Aggregate(members.into())))
    };
    if let Some(list) = list {
        *list = match tables.const_kind(*list) {
            ConstKind::Aggregate(entries) => {
                let entries = entries.iter().map(lengthen).collect::<Option<_>>()?;
                tables.intern_const(ty, ConstKind::Aggregate(entries))
            }
            _ => tables.const_zero(ty),
        };
    }
    Some(ty)
}
