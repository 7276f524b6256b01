//! Inputs and outcomes in words.

use passmill_ir::Body;
use passmill_ir::fold::{Format, Word};
use passmill_ir::text::Printer;

use super::trial::{Findings, Subject};
use crate::machine::{Event, Machine, ObjectKind};
use crate::program::Leaf;
use crate::stop::Stop;
use crate::value::Scalar;
use crate::world::{Choice, Place, World, float_to};

/// How many inputs beside the arguments, and how many bytes of text, are shown.
const MOST_INPUTS: usize = 12;
const MOST_TEXT: usize = 120;

fn shared_address(world: &World<'_>, address: u128) -> String {
    match world.object_at(address).map(|index| &world.objects[index]) {
        Some(object) => object.name.at(address as i64 - i64::from(object.base)),
        None if address == 0 => "null".to_owned(),
        None => format!("{address:#x}"),
    }
}

pub(super) fn pointer(machine: &mut Machine<'_>, world: &World<'_>, pointer: Scalar) -> String {
    let (tables, provenance) = (machine.program.tables, machine.provenance_of(pointer));
    let object = provenance
        .is_own()
        .then(|| machine.object(provenance))
        .flatten();
    let Some(object) = object else {
        return shared_address(world, pointer.bits);
    };
    let name = match (object.symbol, object.kind) {
        (Some(symbol), _) => Printer::new(tables).symbol(symbol),
        (None, ObjectKind::Heap) => "<allocation>".to_owned(),
        (None, _) => "<stack slot>".to_owned(),
    };
    match pointer.bits as i64 - i64::from(object.base) {
        0 => name,
        offset => format!("{name}{offset:+}"),
    }
}

fn number(leaf: Leaf, scalar: Scalar, address: impl FnOnce() -> String) -> String {
    let (bits, open) = (scalar.bits, scalar.open_bits(leaf.width()));
    let ty = match leaf.format {
        _ if leaf.is_pointer => "ptr".to_owned(),
        Format::Int(width) => format!("i{width}"),
        Format::Float(kind) => kind.keyword().to_owned(),
    };
    let text = match leaf.format {
        _ if scalar.is_poison() => "poison".to_owned(),
        _ if open == u128::ones(leaf.width()) => "(any value)".to_owned(),
        _ if open != 0 => format!("{:#x} (any bits in {open:#x})", bits & !open),
        _ if leaf.is_pointer => address(),
        Format::Int(1) => (bits == 1).to_string(),
        Format::Int(width) if bits.has_bit(width - 1) => format!("-{}", bits.negated(width)),
        Format::Int(_) => bits.to_string(),
        Format::Float(kind) => format!("{:?} ({bits:#x})", float_to(kind, bits)),
    };
    format!("{ty} {text}")
}

pub(super) fn value(
    machine: &mut Machine<'_>,
    world: &World<'_>,
    leaf: Leaf,
    scalar: Scalar,
) -> String {
    number(leaf, scalar, || pointer(machine, world, scalar))
}

fn values(
    machine: &mut Machine<'_>,
    world: &World<'_>,
    leaves: &[Leaf],
    scalars: &[Scalar],
) -> String {
    let each = leaves.iter().zip(scalars);
    let each: Vec<_> = each
        .map(|(&leaf, &it)| value(machine, world, leaf, it))
        .collect();
    match &each[..] {
        [only] => only.clone(),
        _ => format!("{{{}}}", each.join(", ")),
    }
}

/// What a side has done, as a phrase whose subject is the function.
pub(super) fn outcome(
    machine: &mut Machine<'_>,
    world: &World<'_>,
    event: Result<&Event<'_>, &Stop>,
    results: &[Leaf],
) -> String {
    match event {
        Ok(Event::Return(scalars)) if scalars.is_empty() => "returns".to_owned(),
        Ok(Event::Return(scalars)) => {
            format!("returns {}", values(machine, world, results, scalars))
        }
        Ok(Event::Call(call)) => {
            let arguments = call.call.signature.split(&call.arguments);
            let arguments =
                arguments.map(|(param, it)| values(machine, world, &param.shape.leaves, it));
            format!(
                "calls {}({})",
                call.identity,
                arguments.collect::<Vec<_>>().join(", ")
            )
        }
        Ok(Event::Output(_, text)) => {
            format!(
                "prints \"{}\"",
                text[..text.len().min(MOST_TEXT)].escape_ascii()
            )
        }
        Ok(Event::Unwind(_)) => "unwinds".to_owned(),
        Ok(Event::Trap) => "traps".to_owned(),
        Err(stop) => {
            let module = machine.program.module;
            let place = machine.position().and_then(|(function, inst)| {
                let (printer, body) = (Printer::for_module(module), module.bodies.get(function)?);
                let text = printer.inst(body, inst);
                let line = text.lines().next().unwrap_or_default();
                Some(format!(", at `{line}` in {}", printer.symbol(function)))
            });
            match stop {
                Stop::Endless => format!("loops for ever{}", place.unwrap_or_default()),
                _ => format!("has {stop}{}", place.unwrap_or_default()),
            }
        }
    }
}

/// The volatile access at `position`, if there is one.
pub(super) fn volatile(
    world: &World<'_>,
    position: usize,
    access: Option<&(u128, u32, bool)>,
) -> String {
    let Some(&(address, size, is_write)) = access else {
        return format!("having made {position} volatile accesses");
    };
    let (verb, place) = (
        if is_write { "writes" } else { "reads" },
        shared_address(world, address),
    );
    format!(
        "and its volatile access {} {verb} {size} bytes at {place}",
        position + 1
    )
}

/// A line for each input of a run. Memory that holds zero is left out if there is much.
pub(super) fn inputs(
    subject: &Subject<'_>,
    body: &Body,
    findings: &Findings<'_, '_>,
) -> Vec<String> {
    let (world, printer) = (findings.world, Printer::for_module(subject.before.0.module));
    let line = |choice: &Choice| {
        let value = number(choice.leaf, choice.scalar, || {
            shared_address(world, choice.scalar.bits)
        });
        match &choice.place {
            &Place::Parameter(position, lane) => {
                let arg = body.arg_from_index(position);
                let name = arg
                    .map(|arg| printer.operand(body, arg.into()))
                    .unwrap_or_default();
                let is_part = (world.choices.iter())
                    .any(|it| matches!(it.place, Place::Parameter(at, 1) if at == position));
                if is_part {
                    format!("{name}[{lane}] = {value}")
                } else {
                    format!("{name} = {value}")
                }
            }
            &Place::Memory { source, offset } => {
                format!("{} holds {value}", world.describe_memory(source, offset))
            }
            Place::Result(call) => format!("{call} gives {value}"),
        }
    };
    let is_argument = |choice: &&Choice| matches!(choice.place, Place::Parameter(..));
    let (arguments, mut others): (Vec<&Choice>, Vec<&Choice>) =
        world.choices.iter().partition(is_argument);
    let count = others.len();
    if count > MOST_INPUTS {
        others.retain(|choice| choice.value != 0);
    }
    let zeros = count - others.len();
    let shown = arguments
        .into_iter()
        .chain(others.iter().copied().take(MOST_INPUTS));
    let mut lines: Vec<String> = shown
        .map(line)
        .chain(findings.unwound.iter().cloned())
        .collect();
    lines.extend(
        (others.len() > MOST_INPUTS).then(|| format!("{} more values", others.len() - MOST_INPUTS)),
    );
    lines.extend((zeros > 0).then(|| format!("{zeros} other values are zero")));
    lines
}
