//! `passmill.rewrites/1`: counting a pass's rewrites, and refusing those past a limit.

use passmill_abi::{Handle, RemarkKind};

use crate::base::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    pub(crate) fn may_rewrite(&mut self, subject: Handle) -> Result<bool> {
        let subject = self.decode_optional(subject)?;
        let Some(limit) = self.shared.limit.rewrites_in(self.own_function()) else {
            return Ok(true);
        };
        self.report.rewrites.asked += 1;
        if self.report.rewrites.asked == limit {
            self.report.rewrites.last = Some(self.remark_on(RemarkKind::APPLIED, subject, ""));
        }
        Ok(self.report.rewrites.asked <= limit)
    }
}
