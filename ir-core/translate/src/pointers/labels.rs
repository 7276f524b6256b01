//! The labels of `asm goto`. To LLVM 14 each is also a `blockaddress` argument; from LLVM 15 on
//! it is only a constraint that starts with `!`.

use passmill_ir::schema::Feature;
use passmill_ir::{
    AttrPlace, AttrSet, Body, ConstKind, InlineAsm, Inst, Module, Opcode, Tables, Type, Value,
};
use rustc_hash::FxHashSet;

use super::constraints::{called_assembly, constraints, has_assembly, takes_argument};
use crate::builder::split_edge;
use crate::{Place, Report, Route};

/// One constraint, with what belongs to it.
#[derive(Clone, PartialEq)]
struct Operand {
    /// How the template refers to it.
    number: usize,
    /// Without the `!` of a label.
    constraint: Vec<u8>,
    argument: Option<(Value, AttrSet)>,
    is_label: bool,
}

impl Operand {
    fn is_tied(&self) -> bool {
        self.constraint.first().is_some_and(u8::is_ascii_digit)
    }
}

/// Spells the labels of each `callbr` as the target reads them.
pub(super) fn respell(module: &mut Module, route: &Route, report: &mut Report) {
    if !has_assembly(&module.tables) {
        return;
    }
    route.edit_bodies(module, report, |tables, body, report| {
        let ends = body.blocks().filter_map(|block| body.terminator(block));
        let calls: Vec<Inst> = (ends.filter(|&it| body.opcode(it) == Opcode::CallBr)).collect();
        for call in calls {
            if !route.has(Feature::SharedLabels) {
                separate_labels(body, call, report);
            }
            if respell_call(tables, body, call, route).is_some() {
                report.rewritten("the labels of 'callbr'", Place::inst(body, call));
            }
        }
    });
}

/// Gives each destination that is named again a block of its own.
fn separate_labels(body: &mut Body, call: Inst, report: &mut Report) {
    let mut seen = FxHashSet::default();
    for position in 0..body.operands(call).len() {
        let block = body.operands(call)[position].as_block();
        if block.is_some_and(|block| !seen.insert(block)) {
            split_edge(body, call, position);
            report.rewritten(Feature::SharedLabels.keyword(), Place::inst(body, call));
        }
    }
}

fn respell_call(tables: &Tables, body: &mut Body, call: Inst, route: &Route) -> Option<()> {
    let asm = called_assembly(tables, body, call)?;
    let addresses = label_addresses(tables, body, call)?;
    let old = operands(tables, body, call, asm, &addresses)?;
    let mut new = old.clone();
    for (label, &address) in new.iter_mut().filter(|it| it.is_label).zip(&addresses) {
        label.argument = match route.has(Feature::LabelConstraints) {
            true => None,
            false => label.argument.or(Some((address, AttrSet::EMPTY))),
        };
    }
    if !route.has(Feature::TiedOperandsBeforeLabels) {
        // These back ends find the labels by counting from the end, past the tied operands.
        new.sort_by_key(|it| match it.constraint.first() {
            Some(b'~') => 3,
            _ if it.is_tied() => 2,
            _ => u8::from(it.is_label),
        });
    }
    (new != old).then(|| rewrite(tables, body, call, asm, &new))
}

/// The `blockaddress` of each indirect destination, if there are any.
fn label_addresses(tables: &Tables, body: &Body, call: Inst) -> Option<Vec<Value>> {
    let function = body.function();
    let ty = tables.pointer_to(Type::I8, tables.symbol(function).address_space);
    let address = |block| tables.intern_const(ty, ConstKind::BlockAddress { function, block });
    let labels = body.successors(body.inst_block(call)?).skip(1);
    let addresses: Vec<Value> = labels.map(|block| address(block).into()).collect();
    (!addresses.is_empty()).then_some(addresses)
}

fn operands(
    tables: &Tables,
    body: &Body,
    call: Inst,
    asm: &InlineAsm,
    addresses: &[Value],
) -> Option<Vec<Operand>> {
    let arguments = body.call_args(tables, call);
    let attrs = tables.details(body.inst(call).details).attrs;
    // Clang 13 puts tied operands after the labels, and clang 14 before them.
    let labels = match constraints(tables, asm).any(|it| it.starts_with(b"!")) {
        true => 0..0,
        false => {
            let first = (arguments.windows(addresses.len())).rposition(|it| it == addresses)?;
            first..first + addresses.len()
        }
    };
    let mut arguments = arguments.iter().copied().enumerate();
    let operand = |(number, constraint): (usize, &[u8])| {
        let argument = takes_argument(constraint)
            .then(|| arguments.next())
            .flatten();
        let set = |position| tables.attrs_at(attrs, AttrPlace::Param(position));
        Operand {
            number,
            constraint: constraint.strip_prefix(b"!").unwrap_or(constraint).to_vec(),
            argument: argument.map(|(position, value)| (value, set(position))),
            is_label: constraint.starts_with(b"!")
                || argument.is_some_and(|(position, _)| labels.contains(&position)),
        }
    };
    Some(constraints(tables, asm).enumerate().map(operand).collect())
}

fn rewrite(tables: &Tables, body: &mut Body, call: Inst, asm: &InlineAsm, operands: &[Operand]) {
    let spell = |operand: &Operand| match operand.is_label && operand.argument.is_none() {
        true => [b"!", &operand.constraint[..]].concat(),
        false => operand.constraint.clone(),
    };
    let constraints: Vec<Vec<u8>> = operands.iter().map(spell).collect();
    let (arguments, sets): (Vec<Value>, Vec<AttrSet>) =
        operands.iter().filter_map(|it| it.argument).unzip();
    let params: Vec<Type> = (arguments.iter().map(|&it| body.value_type(tables, it))).collect();
    let mut data = *body.inst(call);
    let function_type = tables.function_type(data.ty, &params, false);
    data.stored_type = Some(function_type);
    data.details = tables.edit_details(data.details, |details| {
        let mut attrs = tables.attr_list(details.attrs).clone();
        attrs.params = sets;
        details.attrs = tables.intern_attr_list(attrs);
    });
    let asm = InlineAsm {
        function_type,
        text: tables.intern(renumber(tables.bytes(asm.text), operands)),
        constraints: tables.intern(constraints.join(&b',')),
        flags: asm.flags,
    };
    let callee = tables.intern_const(
        tables.pointer_to(function_type, 0),
        ConstKind::InlineAsm(asm.into()),
    );
    body.splice_operands(call, 0..body.call_args(tables, call).len(), &arguments);
    body.set_operand(call, body.operands(call).len() - 1, callee.into());
    *body.inst_mut(call) = data;
}

/// A template whose `$1` and `${1:l}` follow their operands to their new positions.
fn renumber(mut template: &[u8], operands: &[Operand]) -> Vec<u8> {
    let mut positions = vec![0; operands.len()];
    for (position, operand) in operands.iter().enumerate() {
        positions[operand.number] = position;
    }
    let mut new = Vec::new();
    while let Some(dollar) = template.iter().position(|&byte| byte == b'$') {
        let next = template.get(dollar + 1);
        let (before, rest) =
            template.split_at(dollar + 1 + usize::from(matches!(next, Some(b'{' | b'$'))));
        let is_digit = |byte: &&u8| byte.is_ascii_digit() && next != Some(&b'$');
        let (digits, rest) = rest.split_at(rest.iter().take_while(is_digit).count());
        let number = str::from_utf8(digits)
            .ok()
            .and_then(|it| it.parse::<usize>().ok());
        new.extend(before);
        match number.and_then(|number| positions.get(number)) {
            Some(position) => new.extend(position.to_string().bytes()),
            None => new.extend(digits),
        }
        template = rest;
    }
    new.extend(template);
    new
}
