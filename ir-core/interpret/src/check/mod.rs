//! Comparing what two modules mean, by running their changed functions.

mod agreement;
mod describe;
mod fingerprint;
mod judge;
mod pair;
mod search;
mod survey;
mod trial;
mod unknown;

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroU32;

use passmill_ir::data_layout::DataLayout;
use passmill_ir::{Block, Module, Symbol, Tables, threads};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::machine::Access;
use crate::stop::Stop;
use fingerprint::Fingerprinter;
use judge::{Judge, Judgement};
use pair::Pair;
use search::Search;
use trial::Verdict;

/// How many callers are run for a function that could not be judged alone: of any kind, and of
/// those that anybody may call.
const MOST_CALLERS: [usize; 2] = [3, 4];

/// What a change may have relied on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// All of the module. Calls run their callee's body.
    #[default]
    Module,
    /// One function's body and the declarations. Every other function is taken for unknown, and
    /// every variable may hold anything.
    Functions,
}

/// How to compare.
#[derive(Clone, Debug)]
pub struct Options {
    /// What the change may have relied on.
    pub scope: Scope,
    /// The layout of modules that state none.
    pub layout: Option<DataLayout>,
    /// A call of a function that only the second module declares is no difference.
    pub may_add_calls: bool,
    /// No other module uses what this one defines, but for the functions that nothing calls.
    pub is_whole_program: bool,
    /// The only functions to judge, if any are named.
    pub functions: Vec<String>,
    /// The factor on all budgets.
    pub effort: NonZeroU32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            scope: Scope::default(),
            layout: None,
            may_add_calls: false,
            is_whole_program: false,
            functions: Vec::new(),
            effort: NonZeroU32::MIN,
        }
    }
}

/// An input on which a function does what it could not do before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The function that was run, without `@`.
    pub function: String,
    /// A line for each argument, and for each value that memory or an unknown call gave.
    pub inputs: Vec<String>,
    /// What it did before, such as `returns i32 1`.
    pub before: String,
    /// What it does now.
    pub after: String,
    /// The changed functions that it may call, and that differ or could not be judged alone.
    pub causes: Vec<String>,
}

/// A changed function that was not judged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unjudged {
    /// Its name, without `@`.
    pub function: String,
    /// Why.
    pub reason: String,
}

/// What a comparison has found. All lists are in module order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    /// How many functions both modules define, and not alike.
    pub changed: usize,
    /// Those of them that were in no complete run, or are doubtful.
    pub unjudged: Vec<Unjudged>,
    /// How many of their blocks in the second module have no like in the first.
    pub changed_blocks: usize,
    /// How many of those were in a complete run.
    pub blocks_run: usize,
    /// The real differences.
    pub differences: Vec<Difference>,
    /// Differences of local functions, on arguments that their callers may never give.
    pub doubts: Vec<Difference>,
}

/// A function that both modules define.
struct Change {
    functions: [Symbol; 2],
    /// The changed blocks of each side.
    blocks: [Vec<Block>; 2],
}

fn name(tables: &Tables, symbol: Symbol) -> String {
    String::from_utf8_lossy(tables.symbol_name_bytes(symbol)).into_owned()
}

/// Does `work` for each item, on all threads that may be used.
fn shared_out<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    match threads::count() {
        1 => items.iter().map(work).collect(),
        _ => items.par_iter().with_max_len(1).map(&work).collect(),
    }
}

/// Looks for inputs on which `after` does what `before` cannot. Both must be valid.
///
/// It gives the same for any number of threads.
pub fn compare(before: &Module, after: &Module, options: &Options) -> Comparison {
    let pair = Pair::new([before, after], options);
    let mut changes = find_changes(&pair);
    let changed: FxHashSet<Symbol> = changes.iter().map(|it| it.functions[0]).collect();
    let is_named = |function| {
        options.functions.is_empty() || options.functions.contains(&name(&before.tables, function))
    };
    changes.retain(|change| is_named(change.functions[0]));
    if changed.is_empty() {
        return Comparison::default();
    }
    let programs = [0, 1].map(|side| pair.program(side));
    let judge = Judge {
        pair: &pair,
        programs: &programs,
    };
    let judge_one = |functions: [Symbol; 2], wanted: &[Block]| {
        let callers = &pair.surveys[0].uses(functions[0]).users;
        let is_same = |&caller: &Symbol| {
            caller == functions[0]
                || (!changed.contains(&caller) && pair.counterpart(0, caller).is_some())
        };
        let has_same_callers =
            callers.iter().any(|&it| it != functions[0]) && callers.iter().all(is_same);
        (
            functions[0],
            judge.judge(functions, wanted, has_same_callers),
        )
    };
    let mut judgements = FxHashMap::from_iter(shared_out(&changes, |it| {
        judge_one(it.functions, &it.blocks[0])
    }));

    // For each caller that is run, the functions that it is run for.
    let mut callers: BTreeMap<[Symbol; 2], Vec<Symbol>> = BTreeMap::new();
    if options.scope == Scope::Module {
        for change in &changes {
            let judgement = &judgements[&change.functions[0]];
            if judgement.is_doubtful
                || (judgement.difference.is_none() && judgement.blocks.is_empty())
            {
                for caller in callers_to_run(&pair, change.functions[0]) {
                    callers.entry(caller).or_default().push(change.functions[0]);
                }
            }
        }
        let named = options.functions.iter().map(String::as_str).chain(["main"]);
        let named = named.filter_map(|it| defined_on_both(&pair, before.tables.find_symbol(it)?));
        for functions in named {
            callers.entry(functions).or_default();
        }
    }
    let unrun = callers
        .keys()
        .filter(|it| is_named(it[0]) && !judgements.contains_key(&it[0]));
    let unrun: Vec<_> = unrun.copied().collect();
    judgements.extend(shared_out(&unrun, |&it| judge_one(it, &[])));
    summarise(&pair, &changes, judgements, &callers)
}

fn defined_on_both(pair: &Pair<'_>, function: Symbol) -> Option<[Symbol; 2]> {
    let functions = [function, pair.counterpart(0, function)?];
    (0..2)
        .all(|side| pair.modules[side].bodies.get(functions[side]).is_some())
        .then_some(functions)
}

/// The functions that differ, or that mention a variable whose initialiser does.
fn find_changes(pair: &Pair<'_>) -> Vec<Change> {
    let (tables, modules) = (pair.tables(0), pair.modules);
    let mut readers = FxHashSet::default();
    if pair.options.scope == Scope::Module {
        let mut printers = modules.map(Fingerprinter::new);
        for symbols in tables
            .symbols()
            .filter_map(|it| Some([it, pair.counterpart(0, it)?]))
        {
            let [first, second] = [0, 1].map(|side| {
                let initializer = pair
                    .tables(side)
                    .symbol(symbols[side])
                    .variable()?
                    .initializer;
                initializer.map(|it| printers[side].constant(it))
            });
            if first != second {
                readers.extend(pair.surveys[0].uses(symbols[0]).users.iter().copied());
            }
        }
    }
    let change = |printers: &mut [Fingerprinter<'_>; 2], functions: [Symbol; 2]| {
        let bodies = [
            modules[0].bodies.get(functions[0])?,
            modules[1].bodies.get(functions[1])?,
        ];
        let is_untouched = pair.options.scope == Scope::Functions
            && std::ptr::eq(bodies[0], bodies[1])
            && tables.symbol(functions[0]) == pair.tables(1).symbol(functions[1]);
        if is_untouched {
            return None;
        }
        let [before, after] = [0, 1].map(|side| printers[side].function(bodies[side]));
        (before.whole != after.whole || readers.contains(&functions[0])).then(|| Change {
            functions,
            blocks: [before.blocks_not_in(&after), after.blocks_not_in(&before)],
        })
    };
    let functions: Vec<_> = tables
        .symbols()
        .filter_map(|it| defined_on_both(pair, it))
        .collect();
    let of_chunk = |chunk: &&[[Symbol; 2]]| -> Vec<Change> {
        let mut printers = modules.map(Fingerprinter::new);
        chunk
            .iter()
            .filter_map(|&it| change(&mut printers, it))
            .collect()
    };
    let chunks: Vec<_> = functions.chunks(256).collect();
    shared_out(&chunks, of_chunk)
        .into_iter()
        .flatten()
        .collect()
}

/// The nearest callers of a function, and the nearest that anybody may call.
fn callers_to_run(pair: &Pair<'_>, function: Symbol) -> Vec<[Symbol; 2]> {
    let (mut found, mut left) = (Vec::new(), MOST_CALLERS);
    let (mut pending, mut seen) = (VecDeque::from([function]), FxHashSet::from_iter([function]));
    while let Some(callee) = pending.pop_front().filter(|_| left[1] > 0) {
        let callers = pair.surveys[0].uses(callee).users.iter();
        for &caller in callers.filter(|&&caller| seen.insert(caller)) {
            pending.push_back(caller);
            if let Some(functions) = defined_on_both(pair, caller) {
                let left = &mut left[usize::from(pair.is_open(functions))];
                found.extend((*left > 0).then_some(functions));
                *left = left.saturating_sub(1);
            }
        }
    }
    found
}

fn summarise(
    pair: &Pair<'_>,
    changes: &[Change],
    mut judgements: FxHashMap<Symbol, Judgement>,
    callers: &BTreeMap<[Symbol; 2], Vec<Symbol>>,
) -> Comparison {
    let tables = pair.tables(0);
    let blocks: FxHashSet<_> = judgements
        .values()
        .flat_map(|it| &it.blocks)
        .copied()
        .collect();
    let entered: FxHashSet<Symbol> = blocks.iter().map(|it| it.0).collect();
    let mut comparison = Comparison {
        changed: changes.len(),
        ..Comparison::default()
    };
    for Change {
        functions,
        blocks: [_, changed],
    } in changes
    {
        comparison.changed_blocks += changed.len();
        comparison.blocks_run += changed
            .iter()
            .filter(|&&it| blocks.contains(&(functions[1], it)))
            .count();
        let judgement = &judgements[&functions[0]];
        let reason = match judgement.stop {
            _ if judgement.is_doubtful => {
                "it differs on arguments that its callers may never give".to_owned()
            }
            _ if judgement.difference.is_some() || entered.contains(&functions[1]) => continue,
            stop => stop.unwrap_or(Stop::Budget).to_string(),
        };
        let function = name(tables, functions[0]);
        comparison.unjudged.push(Unjudged { function, reason });
    }
    for function in tables.symbols() {
        let Some(Judgement {
            difference: Some(mut difference),
            is_doubtful,
            ..
        }) = judgements.remove(&function)
        else {
            continue;
        };
        let causes = defined_on_both(pair, function).and_then(|it| callers.get(&it));
        difference.causes = causes
            .into_iter()
            .flatten()
            .map(|&it| name(tables, it))
            .collect();
        match is_doubtful {
            true => comparison.doubts.push(difference),
            false => comparison.differences.push(difference),
        }
    }
    comparison
}

/// Runs each of `functions` on generated inputs, with all other functions unknown. `watch` is given
/// the accesses of each run that ends with no undefined behaviour and no broken promise.
pub fn observe(module: &Module, functions: &[Symbol], watch: &(dyn Fn(Symbol, &[Access]) + Sync)) {
    let options = Options {
        scope: Scope::Functions,
        ..Options::default()
    };
    let pair = Pair::new([module; 2], &options);
    let program = pair.program(0);
    let bodies: Vec<_> = functions
        .iter()
        .filter_map(|&it| module.bodies.get(it))
        .collect();
    shared_out(&bodies, |&body| {
        let subject = judge::subject(&pair, &program, &[(&module.tables, body)]);
        let mut search = Search::new(&subject, body, &[], judge::budget(&pair, body), false);
        search.run(|findings| {
            if let (Verdict::Agrees, Some(accesses)) = (&findings.verdict, &findings.trace.accesses)
            {
                watch(body.function(), accesses);
            }
            None::<()>
        });
    });
}
