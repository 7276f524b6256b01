//! Metadata that lists other nodes: alias scopes, access groups and memory profiles.

use super::Checker;
use crate::schema::Feature;
use crate::verify::context::List;
use crate::verify::report::Checked;
use crate::{Md, MdNode};

impl Checker<'_> {
    /// Checks an `!alias.scope` or a `!noalias`.
    pub(super) fn check_scope_list(&self, list: MdNode) -> Checked {
        if self.tables.dialect.some_read(Feature::MalformedScopes) {
            return Ok(());
        }
        (self.context).check_once(list, List::AliasScopes, || self.check_scopes(list))
    }

    fn check_scopes(&self, list: MdNode) -> Checked {
        for scope in self.tables.md_node(list).operands() {
            let scope = scope.as_node().filter(|&scope| self.is_named(scope, 2));
            let domain = scope.and_then(|scope| self.tables.md_node(scope).operands().nth(1));
            let domain = domain.and_then(Md::as_node).ok_or_else(|| {
                invalid!(
                    "an alias scope must hold itself or a string, a domain, and perhaps a name"
                )
            })?;
            ensure!(
                self.is_named(domain, 1),
                "a domain of alias scopes must hold itself or a string, and perhaps a name"
            );
        }
        Ok(())
    }

    /// Whether it has `count` operands, of which the first identifies it, and then at most a name.
    fn is_named(&self, node: MdNode, count: usize) -> bool {
        let operands = || self.tables.md_node(node).operands();
        let is_string = |operand| matches!(operand, Md::String(_));
        (count..=count + 1).contains(&operands().len())
            && operands()
                .take(1)
                .all(|first| first == Md::Node(node) || is_string(first))
            && operands().skip(count).all(is_string)
    }

    /// Checks an `!llvm.access.group`.
    pub(super) fn check_access_groups(&self, node: MdNode) -> Checked {
        let is_group = |node| {
            let data = self.tables.md_node(node);
            data.is_distinct() && data.fields().is_empty()
        };
        let mut listed = self.tables.md_node(node).operands();
        ensure!(
            self.tables
                .dialect
                .some_read(Feature::MalformedAccessGroups)
                || listed.all(|group| group.as_node().is_some_and(is_group)),
            "an access group must be a distinct node with no operands"
        );
        Ok(())
    }

    /// Checks a `!memprof`.
    pub(super) fn check_memory_profile(&self, profile: MdNode) -> Checked {
        let blocks = self.tables.md_node(profile).operands();
        ensure!(blocks.len() > 0, "!memprof cannot be empty");
        for block in blocks {
            let block = block.as_node().map(|block| self.tables.md_node(block));
            let stack = block.filter(|block| block.fields().len() >= 2);
            let stack = stack.and_then(|block| block.operands().next()?.as_node());
            let stack = stack.ok_or_else(|| {
                invalid!("each entry of !memprof must hold a call stack and a kind of allocation")
            })?;
            (self.context).check_once(stack, List::CallStack, || self.check_call_stack(stack))?;
        }
        Ok(())
    }

    /// Checks a `!callsite`, or the stack of an entry of `!memprof`.
    pub(super) fn check_call_stack(&self, stack: MdNode) -> Checked {
        let tables = self.tables;
        let is_integer = |frame| matches!(frame, Md::Const(id) if tables.int_width(tables.const_type(id)).is_some());
        let mut frames = tables.md_node(stack).operands();
        ensure!(
            frames.len() > 0 && frames.all(is_integer),
            "a call stack must hold one or more integers"
        );
        Ok(())
    }
}
