//! Calls of intrinsics that the target has in no form.

mod coroutines;
mod floats;
mod hints;
mod integers;
mod library;
mod memory;
mod vectors;

use std::sync::atomic::{AtomicBool, Ordering};

use passmill_ir::map::{has_own_form, intrinsic_name};
use passmill_ir::schema::intrinsics::{self, Intrinsic, Role, targets};
use passmill_ir::schema::{Feature, Versions, arrivals};
use passmill_ir::{Body, ConstKind, Inst, Module, Opcode, Symbol, Tables, Type, Value};
use smallvec::SmallVec;

use super::Lowering;
use crate::report::quoted;
use crate::{Report, Route};

/// What becomes of the calls of one declaration.
#[derive(Clone, Copy)]
pub(super) enum Plan {
    /// Other instructions. If the target knows the intrinsic after all, one that cannot stays.
    Lower {
        row: &'static Intrinsic,
        is_known: bool,
    },
    /// Other instructions, unless the length is a constant.
    Inline(&'static Intrinsic),
    Assume,
    /// The target lacks the last argument, which only makes the call say more.
    Shorten,
    Promise,
    Prefetch,
    Lifetime,
    /// No LLVM has its signature, as is true of what an upgrade by LLVM 22 leaves behind.
    Mistyped,
    /// It is a target's own, and this LLVM gave it the signature that it has.
    Reshaped(u32),
}

/// By symbol: its plan, and whether a call of it is left.
pub(super) struct Plans(Vec<Option<(Plan, AtomicBool)>>);

impl Plans {
    pub(super) fn new(tables: &mut Tables, route: &Route) -> Self {
        let of_index = |index| {
            let symbol = tables.symbol_from_index(index)?;
            let is_declared = tables.is_listed(symbol) && tables.is_declaration(symbol);
            let plan = is_declared.then(|| plan(tables, route, symbol))??;
            Some((plan, AtomicBool::new(false)))
        };
        let plans: Vec<_> = (0..tables.symbol_count()).map(of_index).collect();
        for (index, entry) in plans.iter().enumerate() {
            if let Some((Plan::Lower { row, .. }, _)) = entry
                && coroutines::is_end(row)
                && let Some(symbol) = tables.symbol_from_index(index)
            {
                let aside = tables.unique_symbol_name(tables.intern(format!("llvm.{}", row.name)));
                (tables.set_symbol_name(symbol, Some(aside))).expect("the name is free");
            }
        }
        Self(plans)
    }

    #[inline]
    pub(super) fn of_call(
        &self,
        tables: &Tables,
        body: &Body,
        call: Inst,
    ) -> Option<&(Plan, AtomicBool)> {
        self.0
            .get(body.called_symbol(tables, call)?.index())?
            .as_ref()
    }

    pub(super) fn erase_lowered(self, module: &mut Module) {
        for (index, entry) in self.0.into_iter().enumerate() {
            if let Some((Plan::Lower { .. } | Plan::Mistyped | Plan::Reshaped(_), is_called)) =
                entry
                && !is_called.into_inner()
                && let Some(symbol) = module.tables.symbol_from_index(index)
            {
                module.erase_symbol(symbol);
            }
        }
    }
}

fn plan(tables: &Tables, route: &Route, symbol: Symbol) -> Option<Plan> {
    let (name, data) = (tables.symbol_name_bytes(symbol), tables.symbol(symbol));
    let short = data.function().and(name.strip_prefix(b"llvm."))?;
    let reading = tables.intrinsic_reading(name, data.value_type);
    let Some(row) = reading.row else {
        if intrinsics::named(name).next().is_some() {
            return Some(Plan::Mistyped);
        }
        let mut changes = targets::reshapings(short);
        return (changes.find(|&llvm| route.loses(Versions::since(llvm)))).map(Plan::Reshaped);
    };
    let newest = row.newest();
    let is_known = route.has(reading.knowers) || has_own_form(tables, name, data.value_type);
    match newest.name {
        name if name.starts_with("dbg.") => None,
        name if !is_known || route.loses(arrivals::intrinsic_support(name)) => {
            Some(Plan::Lower { row, is_known })
        }
        name if is_overload_lacking(tables, route, name, data.value_type) => Some(Plan::Lower {
            row,
            is_known: false,
        }),
        "memcpy.inline" | "memset.inline" if !route.has(Feature::VariableInlineLength) => {
            Some(Plan::Inline(row))
        }
        // An LLVM's own upgrade of these loses its way if the result has a name.
        "coro.end" if !route.has(row.own) && route.has(intrinsics::forms(row.name).last()?.own) => {
            Some(Plan::Lower { row, is_known })
        }
        "prefetch" if !route.has(Feature::AnyPrefetchCache) => Some(Plan::Prefetch),
        "assume" => Some(Plan::Assume),
        "objectsize" | "ptr.annotation" | "var.annotation" if loses_argument(row, route) => {
            Some(Plan::Shorten)
        }
        "coro.id" if !route.has(Feature::AnyCoroutinePromise) => Some(Plan::Promise),
        "lifetime.start" | "lifetime.end" if row != newest && route.has(newest.own) => {
            Some(Plan::Lifetime)
        }
        _ => None,
    }
}

/// Whether the target has an intrinsic, but not for the types of this signature.
fn is_overload_lacking(tables: &Tables, route: &Route, name: &str, ty: Type) -> bool {
    let Some(signature) = tables.signature(ty) else {
        return false;
    };
    let lane = tables.scalar_type(signature.result);
    let feature = match (name, &signature.params[..]) {
        ("lrint" | "llrint", _) if lane != signature.result => Feature::VectorLrint,
        ("lround" | "llround", _) if lane != signature.result => Feature::VectorLround,
        ("ptrmask", &[_, mask])
            if tables.int_width(tables.scalar_type(mask)) != memory::index_bits(tables, lane) =>
        {
            Feature::ResizedPointerMask
        }
        _ => return false,
    };
    route.loses(feature)
}

fn loses_argument(row: &'static Intrinsic, route: &Route) -> bool {
    (row.history()).any(|(form, _)| route.has(form.own) && form.params.len() < row.params.len())
}

impl Lowering<'_> {
    /// Deals with the call that the builder is at, or adds it to `lifetimes`.
    pub(super) fn follow_plan(
        &mut self,
        plans: &Plans,
        lifetimes: &mut Vec<Inst>,
        report: &mut Report,
    ) {
        let (tables, call, place) = (self.b.tables, self.b.origin(), self.b.place());
        let Some((plan, is_called)) = plans.of_call(tables, self.b.body, call) else {
            return;
        };
        let callee = self.b.body.called_symbol(tables, call);
        let name = callee
            .map_or(&[][..], |it| tables.symbol_name_bytes(it))
            .escape_ascii();
        match *plan {
            Plan::Inline(row) => {
                let length = self.b.body.operands(call)[2];
                if self.b.number(length).is_none() && self.lower_call(row).is_some() {
                    report.rewritten(Feature::VariableInlineLength.keyword(), place);
                }
            }
            Plan::Assume => self.assume(report),
            Plan::Shorten => self.clear_last_argument(report),
            Plan::Prefetch => self.prefetch(report),
            Plan::Promise => self.promise(report),
            Plan::Lifetime => lifetimes.push(call),
            Plan::Mistyped => is_called.store(true, Ordering::Relaxed),
            Plan::Reshaped(llvm) => {
                is_called.store(true, Ordering::Relaxed);
                let cause = format!("'{name}' has another signature before LLVM {llvm}");
                report.refused(cause, place);
            }
            Plan::Lower { row, is_known } => {
                let what = || quoted(format_args!("llvm.{}", row.name));
                match self.lower_call(row) {
                    Some(Role::Behaviour) => report.rewritten(what(), place),
                    Some(_) => report.dropped(what(), place),
                    None => {
                        is_called.store(true, Ordering::Relaxed);
                        if !is_known {
                            report.refused(self.route.lacks(quoted(name)), place);
                        }
                    }
                }
            }
        }
    }

    /// Replaces the call, and tells what it was.
    fn lower_call(&mut self, row: &'static Intrinsic) -> Option<Role> {
        let (tables, call) = (self.b.tables, self.b.origin());
        let data = *self.b.body.inst(call);
        (data.opcode == Opcode::Call).then_some(())?;
        // What takes the call's place may use an argument twice, and `undef` could then differ.
        let settle = |&arg: &Value| match arg.as_const().map(|it| tables.const_kind(it)) {
            Some(ConstKind::Undef) => self.b.zero(self.b.type_of(arg)),
            _ => arg,
        };
        let args = self.b.body.call_args(tables, call).iter();
        let args: SmallVec<[Value; 4]> = args.map(settle).collect();
        let value = match (row.role, row.newest().name) {
            (Role::Hint, _) | (_, "fake.use") if data.ty == Type::VOID => {
                self.has_lost_scopes |= row.name == "experimental.noalias.scope.decl";
                self.b.remove();
                return Some(Role::Hint);
            }
            (Role::Identity, _) => args[0],
            (_, name) => self.lower(name, data.ty, &args)?,
        };
        match data.ty {
            Type::VOID => self.b.remove(),
            _ => self.b.replace(value),
        }
        Some(row.role)
    }

    /// What the intrinsic `name` computes: a call of it if the target has it, else instructions.
    pub(super) fn intrinsic(&mut self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        let (tables, route) = (self.b.tables, self.route);
        let params: SmallVec<[Type; 4]> = args.iter().map(|&arg| self.b.type_of(arg)).collect();
        let signature = tables.signature(tables.function_type(ty, &params, false))?;
        let forms = intrinsics::forms(name)
            .last()
            .into_iter()
            .flat_map(|it| it.history());
        let known =
            forms.filter(|(row, _)| route.has(row.knowers() & arrivals::intrinsic_support(name)));
        match known
            .filter_map(|(row, _)| Some((row, row.overloads(tables, signature)?)))
            .last()
        {
            Some((row, overloads)) => {
                let name =
                    intrinsic_name(tables, format!("llvm.{}", row.name).as_bytes(), &overloads);
                self.declarations.call(&mut self.b, &name, ty, args)
            }
            None => self.lower(name, ty, args),
        }
    }

    /// Instructions that do what the intrinsic `name` does. For one without a result, any value.
    fn lower(&mut self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        let families = [
            Self::lower_integer,
            Self::lower_float,
            Self::lower_vector,
            Self::lower_memory,
            Self::lower_to_library,
            Self::lower_coroutine,
        ];
        families
            .iter()
            .find_map(|lower| lower(self, name, ty, args))
    }

    /// The intrinsic on each lane of a vector, or of a struct of vectors, that has the type `ty`.
    fn by_lane(&mut self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        let tables = self.b.tables;
        let fields = tables.struct_body(ty).map(|body| &body.fields[..]);
        let parts = fields.unwrap_or(std::slice::from_ref(&ty));
        let lanes: Vec<_> = parts.iter().map(|&it| tables.scalar_type(it)).collect();
        let lane_type = fields.map_or(lanes[0], |_| tables.struct_type(&lanes, false));
        let mut results: Vec<_> = parts.iter().map(|&part| self.b.undef(part)).collect();
        for index in 0..self.b.lanes(parts[0])? {
            let lane_of = |&arg: &Value| match self.b.lanes(self.b.type_of(arg)) {
                Some(_) => self.b.lane(arg, index),
                None => arg,
            };
            let lane_args: SmallVec<[Value; 4]> = args.iter().map(lane_of).collect();
            let result = self.intrinsic(name, lane_type, &lane_args)?;
            for (vector, position) in results.iter_mut().zip(0..) {
                let lane = fields.map_or(result, |_| self.b.member(result, position));
                *vector = self.b.with_lane(*vector, index, lane);
            }
        }
        Some(fields.map_or(results[0], |_| self.b.aggregate(ty, &results)))
    }
}
