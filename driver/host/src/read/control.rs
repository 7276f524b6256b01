//! The properties that come from analyses of a function's control flow.

use passmill_abi::Property;
use passmill_ir::analysis::Loop;
use passmill_ir::{Block, Body};

use super::{Answer, unknown_property};
use crate::analyses::Analyses;
use crate::handle::Entity;
use crate::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    pub(super) fn read_control_flow(
        &self,
        subject: Entity,
        property: Property,
    ) -> Result<Answer<'_>> {
        let block = self.as_block(self.block_of(subject).unwrap_or(subject));
        let body = match block {
            Some((body, _)) => Some(body),
            None => self.body_of_function(subject)?,
        };
        let Some(body) = body else {
            return absent(property);
        };
        let analyses = &*self.analyses_of(body);
        match (block, property) {
            (Some((_, block)), _) => of_block(body, analyses, block, property),
            (None, Property::REVERSE_POST_ORDER) => Ok(Answer::blocks(
                body,
                analyses.cfg().reverse_post_order().iter().copied(),
            )),
            (None, Property::LOOPS) => {
                let loops = analyses.loops();
                Ok(Answer::blocks(
                    body,
                    loops.all().map(|each| loops.header(each)),
                ))
            }
            (None, _) => absent(property),
        }
    }
}

fn of_block(
    body: &Body,
    analyses: &Analyses,
    block: Block,
    property: Property,
) -> Result<Answer<'static>> {
    let one = |block: Option<Block>| {
        Answer::Handle(block.map(|block| Entity::Block(body.function(), block)))
    };
    let header = |found: Option<Loop>| one(found.map(|found| analyses.loops().header(found)));
    Ok(match property {
        Property::IS_REACHABLE => Answer::truth(analyses.dominators().is_reachable(block)),
        Property::DOMINATOR => one(analyses.dominators().immediate_dominator(block)),
        Property::DOMINATED => {
            Answer::blocks(body, analyses.dominators().children(block).iter().copied())
        }
        Property::POST_DOMINATOR => one(analyses.post_dominators().immediate_post_dominator(block)),
        Property::LOOP => header(analyses.loops().innermost(block)),
        Property::OUTER_LOOP => header(
            analyses
                .loop_of_header(block)
                .and_then(|inner| analyses.loops().parent(inner)),
        ),
        Property::LOOP_BLOCKS => Answer::blocks(
            body,
            analyses
                .loop_of_header(block)
                .map(|found| analyses.loop_blocks(found))
                .unwrap_or_default(),
        ),
        Property::LOOP_DEPTH => Answer::number(
            analyses
                .loops()
                .innermost(block)
                .map(|found| analyses.loops().depth(found)),
        ),
        Property::IN_IRREDUCIBLE_CYCLE => {
            Answer::truth(analyses.loops().is_in_irreducible_cycle(block))
        }
        _ => return absent(property),
    })
}

/// The answer for a value that lacks the property.
fn absent(property: Property) -> Result<Answer<'static>> {
    Ok(match property {
        Property::IS_REACHABLE | Property::LOOP_DEPTH | Property::IN_IRREDUCIBLE_CYCLE => {
            Answer::Number(0)
        }
        Property::DOMINATOR | Property::POST_DOMINATOR | Property::LOOP | Property::OUTER_LOOP => {
            Answer::Handle(None)
        }
        Property::REVERSE_POST_ORDER
        | Property::DOMINATED
        | Property::LOOPS
        | Property::LOOP_BLOCKS => Answer::EMPTY_LIST,
        _ => return Err(unknown_property()),
    })
}
