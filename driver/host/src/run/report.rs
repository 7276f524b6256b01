//! `passmill.report/1`: what a pass tells its user.

use passmill_abi::{Handle, RemarkKind};

use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::base::outcome::{Remark, SourcePlace};
use crate::run::Run;

impl Run<'_> {
    pub(crate) fn remark(
        &mut self,
        kind: RemarkKind,
        subject: Handle,
        message: &[u8],
    ) -> Result<()> {
        let is_known = RemarkKind::KNOWN
            .iter()
            .any(|known| known.value == u64::from(kind.0));
        require!(is_known, "{kind:?} is unknown");
        let subject = self.decode_optional(subject)?;
        if kind == RemarkKind::WARNING || self.shared.settings.remarks_wanted {
            let remark = self.remark_on(kind, subject, &String::from_utf8_lossy(message));
            if kind == RemarkKind::WARNING {
                self.shared.pass.note_warning(&remark);
            }
            self.report.remarks.push(remark);
        }
        Ok(())
    }

    /// Warns the user in the host's own words.
    pub(crate) fn warn(&mut self, subject: Entity, message: &str) {
        let remark = self.remark_on(RemarkKind::WARNING, Some(subject), message);
        self.report.remarks.push(remark);
    }

    /// Makes the pass fail, unless it has already. A bad `subject` is no reason to lose the message.
    pub(crate) fn fail(&mut self, subject: Handle, message: &str) {
        self.context.failed = 1;
        if self.report.failure.is_none() {
            let subject = self.decode(subject).ok();
            self.report.failure = Some(self.remark_on(RemarkKind::WARNING, subject, message));
        }
    }

    pub(crate) fn remark_on(
        &self,
        kind: RemarkKind,
        subject: Option<Entity>,
        message: &str,
    ) -> Remark {
        let symbol = subject.and_then(Entity::as_symbol);
        let function = (self.own_function())
            .or(subject.and_then(Entity::owner))
            .or(symbol.filter(|&symbol| self.symbol(symbol).function().is_some()));
        let mut nearest = subject.into_iter().chain(function.map(Entity::Symbol));
        let lossy = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let place = nearest.clone().find_map(|entity| {
            let source = self.source_of(entity);
            Some(SourcePlace {
                file: lossy(source.file.filter(|_| source.line != 0)?),
                line: source.line,
                column: source.column,
            })
        });
        Remark {
            kind,
            function: function
                .map(|function| lossy(self.symbol_name(function).unwrap_or_default())),
            local: subject.and_then(|subject| match subject {
                Entity::Inst(_, inst) => Some(inst.into()),
                Entity::Block(_, block) => Some(block.into()),
                _ => None,
            }),
            place,
            offset: nearest.find_map(|entity| self.input_offset(entity)),
            message: message.to_owned(),
        }
    }

    fn input_offset(&self, entity: Entity) -> Option<u32> {
        match entity {
            Entity::Inst(function, inst) => self.try_body(function)?.inst_offset(inst),
            Entity::Block(function, block) => self.try_body(function)?.block_offset(block),
            Entity::Symbol(symbol) => self.symbol(symbol).offset,
            Entity::Node(node) => self.tables().md_node_offset(node),
            _ => None,
        }
    }
}
