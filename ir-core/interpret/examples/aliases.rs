//! Runs each function of the IR on standard input, and fails if two accesses meet that alias
//! analysis holds apart.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::io::{Read, stdin};
use std::sync::Mutex;

use passmill_interpret::{Access, observe};
use passmill_ir::analysis::{Cfg, DominatorTree};
use passmill_ir::data_layout::OutputLayout;
use passmill_ir::facts::{Code, Overlap, Region};
use passmill_ir::text::{ReadOptions, read};
use passmill_ir::{AttrKind, AttrPlace, Inst, Symbol};

/// Two accesses of one call of a function, the earlier first, and whether they shared a byte.
type Pair = (Inst, Inst, bool);

fn main() -> Result<(), Box<dyn Error>> {
    let mut text = Vec::new();
    stdin().read_to_end(&mut text)?;
    let module = read(&text, &ReadOptions::default())?.module;
    let (tables, layout) = (
        &*module.tables,
        OutputLayout::of(&module.tables, None, None),
    );
    let functions: Vec<Symbol> = tables.symbols().collect();
    let seen = Mutex::new(HashMap::<Symbol, HashSet<Pair>>::new());
    observe(&module, &functions, &|function, accesses| {
        let pairs = pairs_in(function, accesses);
        let mut seen = seen.lock().expect("no thread panics");
        seen.entry(function).or_default().extend(pairs);
    });

    let (mut met, mut apart, mut wrong) = (0, 0, 0);
    for (function, pairs) in seen.into_inner()? {
        let body = module.bodies.get(function).ok_or("no body")?;
        let attrs = tables
            .symbol(function)
            .function()
            .ok_or("no function")?
            .attrs;
        let layout = layout.as_ref();
        let (code, tree) = (
            Code {
                tables,
                body,
                attrs,
                layout,
            },
            DominatorTree::new(&Cfg::new(body)),
        );
        for (first, second, have_met) in pairs {
            let answer = answer(&code, &tree, first, second);
            met += usize::from(have_met && answer.is_some());
            apart += usize::from(answer == Some(Overlap::None));
            if answer
                == Some(if have_met {
                    Overlap::None
                } else {
                    Overlap::Exact
                })
            {
                let name = String::from_utf8_lossy(tables.symbol_name_bytes(function));
                println!("{name}: {first:?} and {second:?} are not {answer:?}");
                wrong += 1;
            }
        }
    }
    println!("pairs that ran: {apart} held apart, {met} that met, {wrong} contradicted");
    match (met.min(apart), wrong) {
        (0, _) => Err("too little ran".into()),
        (_, 0) => Ok(()),
        _ => Err("alias analysis is wrong".into()),
    }
}

/// Each access of the function, with the latest run of each one before it.
fn pairs_in(function: Symbol, accesses: &[Access]) -> HashSet<Pair> {
    let (mut latest, mut pairs) = (HashMap::<u32, HashMap<Inst, Access>>::new(), HashSet::new());
    for &b in accesses.iter().filter(|it| it.function == function) {
        let earlier = latest.entry(b.activation).or_default();
        earlier.remove(&b.inst);
        let meets = |a: &Access| a.address < b.address + b.size && b.address < a.address + a.size;
        pairs.extend(earlier.values().map(|a| (a.inst, b.inst, meets(a))));
        earlier.insert(b.inst, b);
    }
    pairs
}

/// What alias analysis says of the two, as far as a run can contradict it.
fn answer(code: &Code<'_>, tree: &DominatorTree, first: Inst, second: Inst) -> Option<Overlap> {
    let (tables, body) = (code.tables, code.body);
    let mut regions = [code.region_of(first)?, code.region_of(second)?];
    // Otherwise the first may have run in an earlier iteration, where only its objects were the same.
    if !tree.dominates_inst(tables, body, first.into(), second) {
        regions = regions.map(Region::unbounded);
    }
    // Metadata and `noalias` let two reads meet.
    if [first, second]
        .iter()
        .all(|&it| body.opcode(it) == passmill_ir::Opcode::Load)
    {
        let has_noalias =
            |place| tables.has_attr(tables.attrs_at(code.attrs, place), AttrKind::NoAlias);
        if (0..tables.attr_list(code.attrs).params.len())
            .map(AttrPlace::Param)
            .any(has_noalias)
        {
            return None;
        }
        regions = regions.map(|it| Region { access: None, ..it });
    }
    Some(code.overlap(regions[0], regions[1]))
}
