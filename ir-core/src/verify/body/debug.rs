//! Debug locations, debug records and debug intrinsics.

use super::Checker;
use crate::schema::Feature;
use crate::verify::operations::Operation;
use crate::verify::report::Checked;
use crate::{DebugFormat, DiKind, Inst, Md, MdNode, Opcode, Symbol, Type, Value};

impl Checker<'_> {
    #[inline(always)]
    pub(super) fn check_location(&mut self, inst: Inst) -> Checked {
        let data = self.body.inst(inst);
        if let Some(location) = data
            .debug_loc
            .filter(|_| data.debug_loc != self.last_location)
        {
            self.check_belongs_here(location)?;
            self.last_location = Some(location);
        }
        if self.subprogram.is_some() && data.opcode.is_terminator() {
            self.check_loop_locations(inst)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn check_belongs_here(&self, location: MdNode) -> Checked {
        let root = self.context.scopes.root(self.tables, location);
        ensure_debug!(
            root.is_some() || self.is_kind(location, DiKind::Location),
            "an instruction's !dbg must be a DILocation"
        );
        ensure_debug!(
            root.is_some(),
            "the scopes of the debug location do not lead to a DISubprogram"
        );
        ensure_debug!(
            self.subprogram.is_none() || root == self.subprogram,
            "the debug location belongs to another function's DISubprogram"
        );
        Ok(())
    }

    #[inline(never)]
    fn check_loop_locations(&self, terminator: Inst) -> Checked {
        let tables = self.tables;
        if tables.dialect.some_read(Feature::ForeignLoopLocation) {
            return Ok(());
        }
        let loops = self
            .body
            .attachments(terminator)
            .iter()
            .filter(|attachment| tables.bytes(attachment.kind) == b"llvm.loop");
        let nodes = loops.flat_map(|attachment| {
            tables
                .md_node(attachment.node)
                .operands()
                .filter_map(Md::as_node)
        });
        nodes
            .filter(|&node| self.is_kind(node, DiKind::Location))
            .try_for_each(|location| self.check_belongs_here(location))
    }

    #[inline(never)]
    pub(super) fn check_call_debug_info(&mut self, call: Inst, callee: Symbol) -> Checked {
        let facts = self.context.callees[callee.index()];
        if let Some(opcode) = facts.debug_record() {
            self.has_debug_intrinsics = true;
            self.check_one_format()?;
            let args = self.body.call_args(self.tables, call);
            let number = |value: Value| self.tables.const_as_u64(value.as_const()?);
            return match *args {
                _ if args.len() == operand_count(opcode) => self.check_marker(call, opcode, args),
                // LLVM upgrades this old form, and deletes one with an offset.
                [value, offset, variable, expression]
                    if opcode == Opcode::DbgValue && number(offset) == Some(0) =>
                {
                    self.check_marker(call, opcode, &[value, variable, expression])
                }
                _ => Ok(()),
            };
        }
        ensure_debug!(
            !facts.needs_location
                || self.subprogram.is_none()
                || self.body.inst(call).debug_loc.is_some(),
            "a call between functions that have debug info needs a debug location, since it may be inlined"
        );
        Ok(())
    }

    #[inline(never)]
    pub(super) fn check_debug_record(&mut self, record: Inst, operation: &Operation) -> Checked {
        let opcode = operation.data.opcode;
        if operation.types.len() != operand_count(opcode) {
            return Err(operation.wrong_count());
        }
        self.expect_no_result(operation)?;
        ensure!(
            operation.types.iter().all(|&ty| ty == Type::METADATA),
            "the operands of a debug record must be metadata"
        );
        ensure!(
            operation.data.debug_loc.is_some(),
            "a debug record needs a debug location"
        );
        ensure!(
            self.tables.dialect.debug_format == DebugFormat::Records,
            "this module uses debug intrinsics, not debug records"
        );
        self.has_debug_records = true;
        self.check_one_format()?;
        self.check_marker(record, opcode, operation.operands)?;
        self.check_location(record)
    }

    fn check_one_format(&self) -> Checked {
        ensure!(
            !(self.has_debug_records && self.has_debug_intrinsics),
            "debug records and debug intrinsics cannot be mixed"
        );
        Ok(())
    }

    /// Checks the operands of a debug record or intrinsic, of which there are as many as it takes.
    fn check_marker(&self, marker: Inst, opcode: Opcode, operands: &[Value]) -> Checked {
        let tables = self.tables;
        let node_of = |position: usize, kind: DiKind| {
            let node = operands[position]
                .as_md_node()
                .filter(|&node| self.is_kind(node, kind));
            node.ok_or_else(|| strippable!("operand {position} must be a {}", kind.name()))
        };
        let described = if opcode == Opcode::DbgLabel {
            node_of(0, DiKind::Label)?
        } else {
            node_of(2, DiKind::Expression)?;
            node_of(1, DiKind::LocalVariable)?
        };
        if opcode == Opcode::DbgAssign {
            node_of(3, DiKind::AssignId)?;
            node_of(5, DiKind::Expression)?;
        }
        let location = self
            .body
            .inst(marker)
            .debug_loc
            .ok_or_else(|| strippable!("a debug intrinsic needs a debug location"))?;
        let subprogram = |node| self.context.scopes.subprogram_around(tables, node);
        ensure_debug!(
            subprogram(described) == subprogram(location),
            "the variable or label and the debug location are in different subprograms"
        );
        Ok(())
    }

    #[inline]
    fn is_kind(&self, node: MdNode, kind: DiKind) -> bool {
        self.tables.md_node(node).is(kind)
    }
}

fn operand_count(record: Opcode) -> usize {
    match record {
        Opcode::DbgLabel => 1,
        Opcode::DbgAssign => 6,
        _ => 3,
    }
}
