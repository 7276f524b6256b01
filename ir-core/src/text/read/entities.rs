//! The parallel second phase: reads symbols, bodies and metadata.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::Progress;
use super::body::Scratch;
use super::directory::Directory;
use super::error::{FirstError, Result};
use super::forms::Forms;
use super::parser::{Findings, Parser, Worker};
use super::split::{PieceKind, Pieces};
use super::symbols::{Params, ReadSymbol};
use crate::{Body, MdNodeData, NamedMetadata, Symbol, Tables, Term, Type, UseListOrder};

/// How much text a thread takes at a time. A module of one such job is read without threads.
const JOB_LEN: u32 = 128 << 10;

/// An entity other than a numbered node.
pub(super) enum Entity {
    Symbol(ReadSymbol, Option<Box<Body>>),
    NamedMetadata(NamedMetadata),
    Summary(u32, Term),
    UseListOrder(UseListOrder),
}

/// What the second phase has read.
pub(super) struct Entities {
    /// In file order, a list for each job.
    pub(super) lists: Vec<Vec<Entity>>,
    pub(super) nodes: Vec<MdNodeData>,
    pub(super) findings: Vec<Findings>,
}

/// A run of pieces, and the places for what they define.
struct Job<'a> {
    pieces: Range<usize>,
    first_symbol: usize,
    nodes: &'a mut [MdNodeData],
    entities: &'a mut Vec<Entity>,
}

struct Reader<'a, 's> {
    pieces: &'a Pieces<'s>,
    tables: &'a Tables,
    directory: &'a Directory<'s>,
    progress: Progress<'a>,
    /// Handed out in file order, which the workers' caches rely on.
    jobs: Mutex<std::vec::IntoIter<Job<'a>>>,
    /// Nothing after an error has to be read.
    error_offset: AtomicUsize,
}

pub(super) fn read<'s>(
    pieces: &Pieces<'s>,
    tables: &Tables,
    directory: &Directory<'s>,
    progress: Progress<'_>,
    errors: &mut FirstError,
) -> Entities {
    let mut ranges = Vec::new();
    let mut first = 0;
    while let Some(piece) = pieces.list.get(first) {
        let len = pieces.list[first..].partition_point(|other| other.start - piece.start < JOB_LEN);
        ranges.push(first..first + len);
        first += len;
    }
    let thread_count = match ranges.len() {
        0 | 1 => 1,
        len => crate::threads::count().min(len),
    };
    // Even filling this takes a while, since its pages are new.
    let blanks = 0..directory.node_count;
    let mut nodes: Vec<_> = match thread_count {
        1 => blanks.map(|_| MdNodeData::default()).collect(),
        _ => (blanks.into_par_iter().map(|_| MdNodeData::default())).collect(),
    };
    let mut lists: Vec<Vec<Entity>> = ranges.iter().map(|_| Vec::new()).collect();

    let (mut free_nodes, mut next_symbol) = (&mut nodes[..], 0);
    let jobs = ranges.into_iter().zip(&mut lists).map(|(range, entities)| {
        let nodes = free_nodes
            .split_off_mut(..pieces.count(range.clone(), &[PieceKind::Node]))
            .unwrap_or_default();
        let first_symbol = next_symbol;
        next_symbol += pieces.count(range.clone(), &[PieceKind::Global, PieceKind::Function]);
        Job {
            pieces: range,
            first_symbol,
            nodes,
            entities,
        }
    });
    let jobs: Vec<Job<'_>> = jobs.collect();
    let error_offset = AtomicUsize::new(errors.offset().unwrap_or(usize::MAX));
    let reader = Reader {
        pieces,
        tables,
        directory,
        progress,
        jobs: Mutex::new(jobs.into_iter()),
        error_offset,
    };
    let results: Vec<Result<Findings>> = match thread_count {
        1 => vec![reader.work()],
        _ => (0..thread_count)
            .into_par_iter()
            .map(|_| reader.work())
            .collect(),
    };
    let findings = results
        .into_iter()
        .filter_map(|result| errors.note(result))
        .collect();
    Entities {
        lists,
        nodes,
        findings,
    }
}

impl<'s> Reader<'_, 's> {
    fn work(&self) -> Result<Findings> {
        let (mut worker, mut scratch) = (Worker::default(), Scratch::default());
        let mut forms = Forms::default();
        let next_job = || self.jobs.lock().next();
        while let Some(job) = next_job() {
            let start = self.pieces.list[job.pieces.start].start as usize;
            if start > self.error_offset.load(Ordering::Relaxed) {
                break;
            }
            (self.progress)(start);
            self.run(job, &mut worker, &mut scratch, &mut forms)
                .inspect_err(|error| {
                    self.error_offset
                        .fetch_min(error.offset(), Ordering::Relaxed);
                })?;
        }
        Ok(worker.findings)
    }

    fn run(
        &self,
        job: Job<'_>,
        worker: &mut Worker,
        scratch: &mut Scratch<'s>,
        forms: &mut Forms,
    ) -> Result<()> {
        let mut nodes = job.nodes.iter_mut();
        let mut symbols = (job.first_symbol..).map(Symbol::new);
        for position in job.pieces {
            let mut parser = Parser::new(
                self.pieces.cursor(position),
                self.tables,
                self.directory,
                worker,
            );
            let kind = self.pieces.list[position].kind;
            let entity = match kind {
                PieceKind::Node => {
                    *nodes.next().expect("the nodes were counted") =
                        parser.whole(Parser::node_definition)?;
                    continue;
                }
                PieceKind::Global | PieceKind::Function => {
                    let symbol = symbols.next().expect("the range has no end");
                    parser.whole(|parser| parser.symbol_entity(symbol, scratch, forms))?
                }
                PieceKind::NamedMetadata => {
                    Entity::NamedMetadata(parser.whole(Parser::named_metadata)?)
                }
                PieceKind::Summary => parser.whole(Parser::summary_entry)?,
                PieceKind::UseListOrder => {
                    Entity::UseListOrder(parser.whole(Parser::use_list_order)?)
                }
                PieceKind::Header | PieceKind::Type | PieceKind::Comdat | PieceKind::AttrGroup => {
                    continue;
                }
            };
            job.entities.push(entity);
        }
        Ok(())
    }
}

impl<'s> Parser<'_, 's> {
    fn symbol_entity(
        &mut self,
        symbol: Symbol,
        scratch: &mut Scratch<'s>,
        forms: &mut Forms,
    ) -> Result<Entity> {
        if self.text.peek() == b'@' {
            return Ok(Entity::Symbol(self.global()?, None));
        }
        let is_definition = self.text.is_at_word("define");
        let mut params = Params::new();
        let header = self.function_header(&mut params)?;
        let body = if is_definition {
            Some(self.body(symbol, &params, scratch, forms)?)
        } else {
            None
        };
        Ok(Entity::Symbol(header, body))
    }

    fn summary_entry(&mut self) -> Result<Entity> {
        let number = self.text.number_after(b'^')?;
        self.text.expect(b'=')?;
        Ok(Entity::Summary(number, self.term()?))
    }

    fn use_list_order(&mut self) -> Result<UseListOrder> {
        let is_for_block = self.text.is_at_word("uselistorder_bb");
        self.text.skip_token();
        let constant = if is_for_block {
            self.block_address(Type::LABEL)?
        } else {
            self.typed_constant()?
        };
        Ok(UseListOrder {
            value: constant.into(),
            is_for_block,
            indexes: self.use_list_indexes()?,
        })
    }
}
