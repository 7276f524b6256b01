//! The properties that come from analyses of a function's control flow.

use passmill_abi::Property;
use passmill_ir::Block;
use passmill_ir::analysis::Loop;

use super::getter::{Reply, Row, entities, handle, number_or_zero, of_value, truth};
use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::caches::analyses::Analyses;
use crate::run::Run;

pub(super) const ROWS: &[Row] = &[
    of_value(Property::REVERSE_POST_ORDER, |run, it| {
        let order = of_function(run, it, |found| found.cfg().reverse_post_order().to_vec())?;
        block_list(it, order)
    }),
    of_value(Property::IS_REACHABLE, |run, it| {
        truth(of_block(run, it, |found, block| {
            found.dominators().is_reachable(block)
        })?)
    }),
    of_value(Property::DOMINATOR, |run, it| {
        let ask = |found: &Analyses, block| found.dominators().immediate_dominator(block);
        one_block(it, of_block(run, it, ask)?)
    }),
    of_value(Property::DOMINATED, |run, it| {
        let ask = |found: &Analyses, block| found.dominators().children(block).to_vec();
        block_list(it, of_block(run, it, ask)?)
    }),
    of_value(Property::POST_DOMINATOR, |run, it| {
        let ask = |found: &Analyses, block| found.post_dominators().immediate_post_dominator(block);
        one_block(it, of_block(run, it, ask)?)
    }),
    of_value(Property::LOOPS, |run, it| {
        let headers = of_function(run, it, |found| {
            let loops = found.loops();
            loops.all().map(|each| loops.header(each)).collect()
        })?;
        block_list(it, headers)
    }),
    of_value(Property::LOOP, |run, it| {
        header(run, it, |found, block| found.loops().innermost(block))
    }),
    of_value(Property::OUTER_LOOP, |run, it| {
        header(run, it, |found, block| {
            found.loops().parent(found.loop_of_header(block)?)
        })
    }),
    of_value(Property::LOOP_BLOCKS, |run, it| {
        let ask = |found: &Analyses, block| Some(found.loop_blocks(found.loop_of_header(block)?));
        block_list(it, of_block(run, it, ask)?.unwrap_or_default())
    }),
    of_value(Property::LOOP_DEPTH, |run, it| {
        let ask =
            |found: &Analyses, block| Some(found.loops().depth(found.loops().innermost(block)?));
        number_or_zero(of_block(run, it, ask)?)
    }),
    of_value(Property::IN_IRREDUCIBLE_CYCLE, |run, it| {
        let ask = |found: &Analyses, block| found.loops().is_in_irreducible_cycle(block);
        truth(of_block(run, it, ask)?)
    }),
];

/// What the analyses say of a defined function. Another value gets the default.
fn of_function<T: Default>(
    run: &Run<'_>,
    subject: Entity,
    ask: impl FnOnce(&Analyses) -> T,
) -> Result<T> {
    let body = run.body_of_function(subject)?;
    Ok(body.map_or_else(T::default, |body| ask(&run.analyses_of(body))))
}

/// What they say of a block, or of an instruction's. Another value gets the default.
fn of_block<T: Default>(
    run: &Run<'_>,
    subject: Entity,
    ask: impl FnOnce(&Analyses, Block) -> T,
) -> Result<T> {
    match run.as_block(run.block_of(subject).unwrap_or(subject)) {
        Some((body, block)) => Ok(ask(&run.analyses_of(body), block)),
        None => run.body_of_function(subject).map(|_| T::default()),
    }
}

fn header(
    run: &Run<'_>,
    subject: Entity,
    find: fn(&Analyses, Block) -> Option<Loop>,
) -> Reply<'static> {
    let ask = |found: &Analyses, block| Some(found.loops().header(find(found, block)?));
    one_block(subject, of_block(run, subject, ask)?)
}

/// A block of the function that `subject` is, or is in.
fn near(subject: Entity, block: Block) -> Option<Entity> {
    let function = subject.owner().or(subject.as_symbol())?;
    Some(Entity::Block(function, block))
}

fn one_block(subject: Entity, block: Option<Block>) -> Reply<'static> {
    handle(block.and_then(|block| near(subject, block)))
}

fn block_list(subject: Entity, blocks: Vec<Block>) -> Reply<'static> {
    entities(blocks.into_iter().filter_map(|block| near(subject, block)))
}
