//! `passmill.pointers/1`: making a module's pointers opaque.

use passmill_abi::RemarkKind;
use passmill_translate::{Action, Handles, Note};

use crate::base::entity::Entity;
use crate::base::misuse::{Misuse, Result};
use crate::run::Run;

impl Run<'_> {
    pub(crate) fn make_opaque(&mut self, target_types: u32) -> Result<()> {
        require!(
            target_types <= 1,
            "{target_types} is no known choice for handles"
        );
        if !self.module()?.tables.dialect.has_typed_pointers() {
            return Ok(());
        }
        let handles = match target_types {
            0 => Handles::Pointers,
            _ => Handles::TargetTypes,
        };
        let (reader, parallel) = (self.shared.settings.llvm, self.shared.settings.parallel);
        let report = passmill_translate::make_opaque(self.module_mut()?, reader, handles, parallel);
        self.note_sweeping_change();
        for note in report.notes() {
            let (kind, verb) = match note.action {
                Action::Refused => return Err(self.refusal(note)),
                Action::Dropped => (RemarkKind::MISSED, "dropped"),
                Action::Rewritten => (RemarkKind::APPLIED, "rewrote"),
            };
            let message = format!("{verb} {}", note.what);
            self.report.count(&message, note.count);
            if self.shared.settings.remarks_wanted {
                let remark = self.remark_on(kind, self.subject_of(note), &message);
                self.report.remarks.push(remark);
            }
        }
        Ok(())
    }

    fn refusal(&self, note: &Note) -> Misuse {
        Misuse::new(match self.subject_of(note) {
            Some(symbol) => format!("{}, in {}", note.what, self.describe(symbol)),
            None => note.what.to_string(),
        })
    }

    fn subject_of(&self, note: &Note) -> Option<Entity> {
        let symbol = note.place.symbol.filter(|&it| self.tables().is_listed(it));
        symbol.map(Entity::Symbol)
    }
}
