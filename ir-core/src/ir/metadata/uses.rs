//! Where a module names nodes.

use super::MdNode;
use crate::{Module, Symbol};

impl Module {
    /// Visits the nodes that a symbol and its body name, in the order of the text.
    pub fn for_each_md_node_of(&self, symbol: Symbol, mut visit: impl FnMut(MdNode)) {
        let attachments = &self.tables.symbol(symbol).attachments;
        attachments.iter().for_each(|it| visit(it.node));
        let Some(body) = self.bodies.get(symbol) else {
            return;
        };
        for inst in body.insts() {
            let operands = body.operands(inst).iter();
            operands
                .filter_map(|it| it.as_md_node())
                .for_each(&mut visit);
            body.inst(inst).debug_loc.into_iter().for_each(&mut visit);
            body.attachments(inst).iter().for_each(|it| visit(it.node));
        }
    }
}
