//! An option that names symbols by patterns.

use globset::{Candidate, GlobBuilder, GlobSet};
use passmill_api::prelude::*;

/// Glob patterns, of which any may match a symbol's whole name.
#[derive(Default, serde::Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(crate) struct Names(GlobSet);

impl TryFrom<Vec<String>> for Names {
    type Error = globset::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let globs = patterns
            .iter()
            .map(|it| GlobBuilder::new(it).empty_alternates(true).build());
        GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?).map(Self)
    }
}

impl Names {
    pub(crate) fn contains(&self, symbol: impl Into<Symbol>) -> bool {
        !self.0.is_empty()
            && (self.0).is_match_candidate(&Candidate::from_bytes(&*symbol.into().name()))
    }
}
