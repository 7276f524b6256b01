//! Calls that may never return. An LLVM before 12 deletes an unused call that writes nothing, so
//! for such an LLVM no function that may go on for ever is allowed to look as if it wrote nothing.
//! `spellings` drops what its attributes say. This stage keeps the optimiser from finding it out.

use passmill_ir::analysis::{Cfg, DominatorTree, nodes_on_cycles};
use passmill_ir::schema::{Access, AttrRole, Feature, MemoryEffects};
use passmill_ir::{
    AttrKind, AttrList, AttrPlace, AttrSet, Body, ConstKind, Flags, Inst, Md, Module, Opcode,
    Symbol, Tables, Type, Value,
};

use crate::builder::Builder;
use crate::code::Declarations;
use crate::{Place, Report, Route};

/// How far a pointer is followed to the object that it points into.
const MOST_STEPS: usize = 8;

pub(crate) fn translate(module: &mut Module, route: &Route, report: &mut Report) {
    if !route.loses(Feature::EndlessCalls) {
        return;
    }
    let tables = &module.tables;
    let bodies = module.bodies.in_order(tables).into_iter();
    let quiet: Vec<&Body> = bodies.filter(|body| may_seem_idle(tables, body)).collect();
    let calls = quiet.iter().flat_map(|&body| {
        let callees = body.insts().filter_map(|it| body.called_symbol(tables, it));
        callees.map(|callee| (body.function().index() as u32, callee.index() as u32))
    });
    let is_recursive = nodes_on_cycles(tables.symbol_count(), &calls.collect::<Vec<_>>());
    let endless: Vec<Symbol> = (quiet.into_iter())
        .filter(|body| is_recursive[body.function().index()] || may_loop(tables, body))
        .map(Body::function)
        .collect();

    let declarations = Declarations::default();
    for function in endless {
        let tables = &mut *module.tables;
        let list = attrs_of(tables, function);
        let is_kept = |attr: &passmill_ir::AttrData| attr.role() != Some(AttrRole::Memory);
        let set = tables.filter_attrs(tables.attr_list(list).function, is_kept);
        let list = tables.with_attrs_at(list, AttrPlace::Function, set);
        if let Some(data) = tables.symbol_mut(function).function_mut() {
            data.attrs = list;
        }
        let body = module.bodies.get_mut(function).expect("it has a body");
        let first = body.insts().find(|&it| body.opcode(it) != Opcode::Alloca);
        let mut builder = Builder::new(tables, body);
        builder.start_at(first.expect("a block has a terminator"));
        declarations.call(&mut builder, b"llvm.sideeffect", Type::VOID, &[]);
        report.rewritten(
            "a function that may not return",
            Place::symbol(tables, function),
        );
    }
    declarations.list(&mut module.tables);
}

/// Whether the attributes of a function or call say that it cannot idle for ever.
pub(crate) fn must_end(tables: &Tables, set: AttrSet) -> bool {
    tables.has_attr(set, AttrKind::WillReturn) || tables.has_attr(set, AttrKind::MustProgress)
}

fn attrs_of(tables: &Tables, function: Symbol) -> AttrList {
    let data = tables.symbol(function).function();
    data.map_or(AttrList::EMPTY, |data| data.attrs)
}

/// Whether an optimiser might find that a function which need not end writes nothing.
fn may_seem_idle(tables: &Tables, body: &Body) -> bool {
    let set = tables.attr_list(attrs_of(tables, body.function())).function;
    let effects = tables.stated_memory(set);
    let is_known_to_write =
        effects != MemoryEffects::ANY && effects.anywhere().contains(Access::WRITE);
    !must_end(tables, set)
        && !tables.has_attr(set, AttrKind::OptNone)
        && !is_known_to_write
        && !body.insts().any(|inst| is_visible(tables, body, inst))
}

/// Whether an instruction plainly does something that a caller could see.
fn is_visible(tables: &Tables, body: &Body, inst: Inst) -> bool {
    let data = body.inst(inst);
    match data.opcode {
        Opcode::Store => is_callers(tables, body, body.operands(inst)[1]),
        Opcode::Fence => true,
        Opcode::Load => {
            data.flags.contains(Flags::VOLATILE) && is_callers(tables, body, body.operands(inst)[0])
        }
        _ => body.called_symbol(tables, inst).is_some_and(|callee| {
            let name = tables.symbol_name_bytes(callee);
            let set = tables.attr_list(attrs_of(tables, callee)).function;
            name == b"llvm.sideeffect"
                || (tables.is_declaration(callee)
                    && !name.starts_with(b"llvm.")
                    && tables.stated_memory(set) == MemoryEffects::ANY)
        }),
    }
}

/// Whether a pointer is known to point into a parameter or a global variable.
fn is_callers(tables: &Tables, body: &Body, pointer: Value) -> bool {
    let base = |&value: &Value| {
        let inst = value.as_inst()?;
        let is_offset = matches!(body.opcode(inst), Opcode::GetElementPtr | Opcode::BitCast);
        is_offset.then(|| body.operands(inst)[0])
    };
    let object = std::iter::successors(Some(pointer), base)
        .take(MOST_STEPS)
        .last();
    object.is_some_and(|object| {
        let kind = object.as_const().map(|it| tables.const_kind(it));
        object.as_arg().is_some() || matches!(kind, Some(ConstKind::Symbol(_) | ConstKind::Expr(_)))
    })
}

/// Whether there is a cycle of blocks without a back edge of a loop that must progress.
fn may_loop(tables: &Tables, body: &Body) -> bool {
    let kind = tables.intern("llvm.loop");
    let says_progress = |property: Md| {
        let name = (property.as_node()).and_then(|it| tables.md_node(it).operands().next());
        matches!(name, Some(Md::String(name)) if tables.bytes(name) == b"llvm.loop.mustprogress")
    };
    let must_progress = |block| {
        let id = body
            .terminator(block)
            .and_then(|it| body.attachment(it, kind));
        id.is_some_and(|id| tables.md_node(id).operands().any(says_progress))
    };
    let dominators = &DominatorTree::new(&Cfg::new(body));
    let edges = body.blocks().flat_map(|from| {
        // A branch may also go back to the header of an outer loop.
        let headers = body
            .successors(from)
            .filter(|&to| dominators.dominates(to, from));
        let inner = headers.reduce(|a, b| if dominators.dominates(a, b) { b } else { a });
        let own_header = inner.filter(|_| must_progress(from));
        let others = body
            .successors(from)
            .filter(move |&to| Some(to) != own_header);
        others.map(move |to| (from.index() as u32, to.index() as u32))
    });
    nodes_on_cycles(body.block_slots(), &edges.collect::<Vec<_>>()).contains(&true)
}
