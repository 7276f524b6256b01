//! The writer. It prints what LLVM prints, without the comments.

mod attributes;
mod constants;
mod function;
mod instruction;
mod metadata;
mod numbering;
mod printer;
mod queue;
mod remembered;
mod slots;
mod struct_order;
mod symbols;
mod types;
mod writer;

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub use printer::{Printer, SlotCache};

use crate::{MdNode, Module, Symbol, SymbolKind};
use numbering::Numbering;
use queue::Queue;
use remembered::Remembered;
use writer::Writer;

/// About how many lines one job prints. A module of few jobs is printed without threads.
const JOB_LINES: usize = 2048;
const USUAL_LINE_LEN: usize = 96;
/// Less text than this is not worth a write of its own.
const WRITTEN_LEN: usize = 1 << 16;

/// Writes a module as text. A large one is printed on the current rayon pool, with the same result.
///
/// # Errors
/// Those of `out`.
pub fn write(module: &Module, out: &mut (dyn io::Write + Send)) -> io::Result<()> {
    let mut numbering = Numbering::of_module(module);
    if numbering.has_erased_structs() {
        // The definitions come first, so it takes a trial to learn which are still needed.
        write_numbered(module, &numbering, &mut io::sink())?;
        numbering.keep_erased_structs_in_use();
    }
    write_numbered(module, &numbering, out)
}

/// The text of a module.
pub fn to_bytes(module: &Module) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(module, &mut bytes).expect("a vector takes any write");
    bytes
}

/// A part of the output that can be printed by itself.
enum Job<'a> {
    /// The header, the types and the comdats.
    Start,
    /// Symbols, and whether a blank line goes in front.
    Symbols(&'a [Symbol], bool),
    /// Use-list orders, attribute groups and named metadata.
    Middle,
    InputNodes(Range<usize>),
    AddedNodes(&'a [MdNode]),
    Summary,
}

fn write_numbered(
    module: &Module,
    numbering: &Numbering<'_>,
    out: &mut (dyn io::Write + Send),
) -> io::Result<()> {
    let (jobs, lines) = plan(module, numbering);
    let new_writer = || {
        let mut writer = Writer::new(numbering);
        writer.remembered = Remembered::for_lines(lines);
        writer.out.reserve(lines.min(JOB_LINES) * USUAL_LINE_LEN);
        writer
    };
    if lines <= 2 * JOB_LINES || crate::threads::count() == 1 {
        let mut writer = new_writer();
        for job in &jobs {
            writer.job(module, job);
            if writer.out.len() >= WRITTEN_LEN {
                out.write_all(&writer.out)?;
                writer.out.clear();
            }
        }
        return out.write_all(&writer.out);
    }
    let (next, queue) = (AtomicUsize::new(0), Queue::new(out));
    let work = |_| -> Option<()> {
        let mut writer = new_writer();
        loop {
            let position = next.fetch_add(1, Ordering::Relaxed);
            writer.job(module, jobs.get(position)?);
            writer.out = queue.hand_in(position, writer.out)?;
        }
    };
    let threads = 0..crate::threads::count().min(jobs.len());
    threads.into_par_iter().for_each(|thread| _ = work(thread));
    queue.finish()
}

/// The jobs in output order, and about how many lines they print.
fn plan<'a>(module: &Module, numbering: &'a Numbering<'_>) -> (Vec<Job<'a>>, usize) {
    let tables = &module.tables;
    let mut jobs = vec![Job::Start];
    let mut total_lines = 0;
    let same_kind = |&a: &Symbol, &b: &Symbol| {
        std::mem::discriminant(&tables.symbol(a).kind)
            == std::mem::discriminant(&tables.symbol(b).kind)
    };
    for group in numbering.symbols().chunk_by(same_kind) {
        let (mut first, mut lines) = (0, 0);
        for (position, &symbol) in group.iter().enumerate() {
            lines += match &tables.symbol(symbol).kind {
                SymbolKind::Function(_) => {
                    1 + module
                        .bodies
                        .get(symbol)
                        .map_or(0, |body| body.inst_slots())
                }
                _ => {
                    1 + tables
                        .symbol(symbol)
                        .constants()
                        .map(|constant| tables.const_kind(constant).operands().len() / 4)
                        .sum::<usize>()
                }
            };
            if lines >= JOB_LINES || position + 1 == group.len() {
                jobs.push(Job::Symbols(&group[first..=position], first == 0));
                total_lines += std::mem::take(&mut lines);
                first = position + 1;
            }
        }
    }
    jobs.push(Job::Middle);
    let node_count = tables.numbered_md_nodes().len();
    jobs.extend(
        (0..node_count)
            .step_by(JOB_LINES)
            .map(|first| Job::InputNodes(first..node_count.min(first + JOB_LINES))),
    );
    jobs.extend(
        numbering
            .added_nodes()
            .chunks(JOB_LINES)
            .map(Job::AddedNodes),
    );
    jobs.push(Job::Summary);
    (
        jobs,
        total_lines + node_count + numbering.added_nodes().len(),
    )
}

impl Writer<'_> {
    fn job(&mut self, module: &Module, job: &Job<'_>) {
        match job {
            Job::Start => self.module_start(),
            Job::Symbols(symbols, starts_group) => {
                for (position, &symbol) in symbols.iter().enumerate() {
                    let is_first = *starts_group && position == 0;
                    let is_first_line = is_first
                        && !self.has_module_start()
                        && self.numbering.symbols()[0] == symbol;
                    if (is_first || self.tables.symbol(symbol).function().is_some())
                        && !is_first_line
                    {
                        self.put("\n");
                    }
                    self.symbol_definition(symbol, module.bodies.get(symbol));
                }
            }
            Job::Middle => {
                self.paragraph(&module.use_list_orders, |writer, order| {
                    writer.use_list_order(None, order)
                });
                self.paragraph(self.numbering.groups(), |writer, &(number, set)| {
                    writer.attr_group(number, set)
                });
                self.paragraph(&self.tables.named_metadata, Self::named_metadata);
                if !self.tables.numbered_md_nodes().is_empty()
                    || !self.numbering.added_nodes().is_empty()
                {
                    self.put("\n");
                }
            }
            Job::InputNodes(range) => range
                .clone()
                .for_each(|index| self.node_definition(MdNode::new(index))),
            Job::AddedNodes(nodes) => nodes.iter().for_each(|&node| self.node_definition(node)),
            Job::Summary => self.paragraph(&module.summary, |writer, (number, term)| {
                writer
                    .put("^")
                    .number(*number)
                    .put(" = ")
                    .term(term)
                    .put("\n");
            }),
        }
    }
}
