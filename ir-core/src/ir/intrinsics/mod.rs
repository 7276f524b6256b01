//! Which of the schema's intrinsics a declaration is.

mod signature;

pub use signature::Overloads;

use crate::schema::Versions;
use crate::schema::intrinsics::{Change, Intrinsic, candidates};
use crate::{FunctionType, Tables, Type};

/// What each LLVM makes of a declaration.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// The form that it has: of several that fit, the newest. There is none for a target's
    /// intrinsic, for what is no intrinsic, and for a signature that no LLVM has.
    pub row: Option<&'static Intrinsic>,
    /// The LLVMs that accept a call of it. They may take it for a plain function, which then
    /// fails to link, or even for another intrinsic: to LLVM 10, `sdiv.fix.sat` is `sdiv.fix`.
    pub readers: Versions,
    /// The LLVMs in which it is the intrinsic that it names, or all if the name has no row.
    pub knowers: Versions,
}

impl Tables {
    /// What each LLVM makes of the function `name`, such as `llvm.smax.i32`, of this type.
    pub fn intrinsic_reading(&self, name: &[u8], function_type: Type) -> Reading {
        let mut reading = Reading {
            row: None,
            readers: Versions::NONE,
            knowers: Versions::ALL,
        };
        let signature = self.signature(function_type);
        // The LLVMs that know none of the names so far.
        let mut ignorant = Versions::ALL;
        for (index, rows) in candidates(name).enumerate() {
            let (mut claimants, mut takers) = (Versions::NONE, Versions::NONE);
            for row in rows {
                claimants = claimants | row.knowers();
                let knowers = signature.map_or(Versions::NONE, |it| row.knowers_of(self, it));
                takers = takers | knowers;
                if index == 0 && knowers != Versions::NONE {
                    reading.row = Some(row);
                }
            }
            if index == 0 {
                reading.knowers = takers;
            }
            reading.readers = reading.readers | (takers & ignorant);
            ignorant = ignorant.without(claimants);
        }
        reading.readers = reading.readers | ignorant;
        reading
    }
}

impl Intrinsic {
    /// The LLVMs that read a declaration of this form with this signature. A later one does so
    /// only if the signature also fits what it is upgraded to.
    pub fn knowers_of(&self, tables: &Tables, signature: &FunctionType) -> Versions {
        if self.overloads(tables, signature).is_none() {
            return Versions::NONE;
        }
        let next = (self.upgraded != Versions::NONE)
            .then(|| self.next())
            .flatten();
        match next {
            Some((next, Change::Name)) => {
                self.own | (self.upgraded & next.knowers_of(tables, signature))
            }
            _ => self.knowers(),
        }
    }
}
