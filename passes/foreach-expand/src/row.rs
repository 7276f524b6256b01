//! Builds `NAME.expand`, the loop over a row.
//!
//! `Begin` loads all that is invariant, and `Loop` calls the kernel. When a cell's size is only
//! likely, `Begin` tests the steps once, and `StridedLoop` serves those that differ.

use passmill_api::prelude::*;
use passmill_api::util::counted_loop;

use crate::access::{Access, Step, index_type};
use crate::alias::{Hierarchy, Tags};
use crate::cell::{Cell, Size};
use crate::kernel::{Kernel, Style};
use crate::options::ForEachExpand;
use crate::runtime::Launch;

pub(crate) const SUFFIX: &str = ".expand";

/// An input or the output.
struct Buffer {
    cell: Cell,
    start: Value,
    /// The step that is always right.
    step: Step,
    /// The constant that `step` is likely to be.
    likely_step: Option<u64>,
}

impl Buffer {
    fn new(
        begin: &Builder,
        cell: Cell,
        start: Value,
        step_opt: bool,
        given_step: impl Fn() -> Value,
    ) -> Buffer {
        let given = || begin.zext_or_trunc(given_step(), index_type());
        let (step, likely_step) = match cell.size {
            Size::Exact(bytes) if step_opt => (Step::Constant(bytes), None),
            Size::Usually(bytes) if step_opt => (Step::Runtime(given()), Some(bytes)),
            Size::AtLeast(bytes) if step_opt => {
                let (given, least) = (given(), Step::Constant(bytes).value());
                let step = begin.select(begin.icmp(Predicate::UGT, given, least), given, least);
                (Step::Runtime(step.into()), Some(bytes))
            }
            _ => (Step::Runtime(given()), None),
        };
        Buffer {
            cell,
            start,
            step,
            likely_step,
        }
    }

    fn packed_step(&self) -> Step {
        self.likely_step.map_or(self.step, Step::Constant)
    }

    /// The address of the cell `index` places after the first.
    fn address(&self, builder: &Builder, index: Value, step: Step) -> Value {
        // Two 32-bit factors can pass the range of a 32-bit index, and a buffer whose cells the
        // kernel ignores may be null.
        let is_wide = index.ty().bit_width() >= Some(64);
        let in_bounds =
            is_wide && self.start.ty().has_stable_addresses() && !self.cell.may_be_seen();
        let offset = builder
            .mul(index, step.value())
            .with_flags(Flags::NUW.only_if(is_wide));
        builder
            .byte_offset(self.start, offset)
            .with_flags(Flags::INBOUNDS.only_if(in_bounds))
            .into()
    }
}

/// What `Begin` has loaded.
struct Row<'a> {
    kernel: &'a Kernel,
    /// The inputs, then any output.
    buffers: Vec<Buffer>,
    accumulator: Option<Value>,
    /// The kernel's last arguments, with `None` for x.
    specials: Vec<Option<Value>>,
    x1: Value,
}

pub(crate) fn expand(kernel: &Kernel, options: &ForEachExpand, hierarchy: Hierarchy) {
    let function = kernel.add_caller(SUFFIX, &options.abi.parameters(kernel));
    let entry = function.entry().expect("a caller is added with its entry");
    let exit = function.append_block("Exit");
    Builder::at_end(exit).ret_void();

    let begin = Builder::at_end(entry);
    let tags = Tags::new(kernel, hierarchy);
    let launch = Launch {
        interface: options.abi,
        function,
        builder: &begin,
        tags,
        input_count: kernel.inputs.len(),
    };
    let row = Row::load(kernel, &launch, options.step_opt);
    let count = cell_count(&begin, row.x1, function.argument(2).into());
    let prepare = |step: fn(&Buffer) -> Step| -> Vec<(Step, Access)> {
        let way = |buffer: &Buffer| {
            (
                step(buffer),
                Access::prepare(&begin, &buffer.cell, step(buffer), tags),
            )
        };
        row.buffers.iter().map(way).collect()
    };
    let add_loop = |from: Block, name: &str, ways: &[(Step, Access)]| {
        counted_loop(from, exit, count, name, |body, index| {
            row.call_kernel(body, index, ways)
        });
    };

    let packed = prepare(Buffer::packed_step);
    match row.steps_are_likely(&begin) {
        None => add_loop(entry, "Loop", &packed),
        Some(are_likely) => {
            let strided = prepare(|buffer| buffer.step);
            let [if_packed, if_strided] =
                ["Packed", "Strided"].map(|name| exit.insert_before(name));
            begin.br_if(are_likely, if_packed, if_strided);
            add_loop(if_packed, "Loop", &packed);
            add_loop(if_strided, "StridedLoop", &strided);
        }
    }
    report::applied(
        kernel.function,
        format_args!("added `{}`", function.operand_text()),
    );
}

/// `x2 - x1`, or zero if the range is empty.
fn cell_count(begin: &Builder, x1: Value, x2: Value) -> Value {
    let has_cells = begin.icmp(Predicate::ULT, x1, x2);
    let count = begin.select(has_cells, begin.sub(x2, x1), Constant::i32(0));
    begin.zext_or_trunc(count.named("count"), index_type())
}

impl<'a> Row<'a> {
    fn load(kernel: &'a Kernel, launch: &Launch<'_>, step_opt: bool) -> Row<'a> {
        let begin = launch.builder;
        let inputs = kernel.inputs.iter().zip(0..).map(|(&cell, index)| {
            Buffer::new(begin, cell, launch.input_buffer(index), step_opt, || {
                launch.input_step(index)
            })
        });
        let output = kernel.output.iter().map(|&cell| {
            Buffer::new(begin, cell, launch.output_buffer(), step_opt, || {
                launch.last_argument()
            })
        });
        Row {
            kernel,
            buffers: inputs.chain(output).collect(),
            accumulator: (kernel.style == Style::Accumulator).then(|| launch.last_argument()),
            specials: kernel
                .specials
                .iter()
                .map(|&word| launch.special(word))
                .collect(),
            x1: launch.function.argument(1).into(),
        }
    }

    /// Whether every step that has a likely value has that value, if any has one.
    fn steps_are_likely(&self, begin: &Builder) -> Option<Instruction> {
        (self
            .buffers
            .iter()
            .filter(|buffer| buffer.likely_step.is_some()))
        .map(|buffer| {
            begin.icmp(
                Predicate::EQ,
                buffer.step.value(),
                buffer.packed_step().value(),
            )
        })
        .reduce(|all, this| begin.and(all, this))
    }

    fn call_kernel(&self, body: &Builder, index: Value, ways: &[(Step, Access)]) {
        let mut cells = (self.buffers.iter().zip(ways))
            .map(|(buffer, (step, access))| (buffer.address(body, index, *step), access));
        let inputs = cells.by_ref().take(self.kernel.inputs.len());
        let mut arguments: Vec<Value> = inputs
            .flat_map(|(address, access)| access.read(body, address))
            .collect();
        let output = cells.next();

        let returns_output = !self.kernel.function.result_type().is_void();
        let output_address = output
            .filter(|_| !returns_output)
            .map(|(address, access)| access.place(address));
        let position = if self.kernel.style == Style::Old {
            arguments.len()
        } else {
            0
        };
        arguments.splice(position..position, output_address.or(self.accumulator));

        let x = || {
            body.add(self.x1, body.zext_or_trunc(index, self.x1.ty()))
                .with_flags(Flags::NUW)
                .named("X")
                .into()
        };
        arguments.extend(
            self.specials
                .iter()
                .map(|special| special.unwrap_or_else(x)),
        );

        let result = self.kernel.call(body, &arguments).named("call.result");
        if let Some((address, access)) = output {
            access.write(body, address, result.into());
        }
    }
}
