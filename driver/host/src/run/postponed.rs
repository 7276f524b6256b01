//! Postponing replacements in large tables, and catching up with them in time.

use passmill_abi::{Handle, Property};
use passmill_ir::map::ConstMap;
use passmill_ir::{Body, Const, ConstKind, Symbol, Tables};

use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::Run;

/// An initialiser with fewer parts is made anew at once.
const LARGE: u64 = 256;

/// How the names of the calls start that look into no initialiser, or catch up by themselves.
/// Those with a property are not listed.
const BLIND_CALLS: [&str; 14] = [
    "read.find",
    "read.bundles",
    "read.release_views",
    "edit.set_bundles",
    "edit.move_to",
    "edit.replace_uses",
    "edit.erase",
    "build.",
    "attributes.",
    "metadata.",
    "instrument.declare",
    "transform.clone_",
    "report.",
    "rewrites.",
];

impl Run<'_> {
    /// Whether large tables may get this replacement later.
    pub(crate) fn may_postpone(&self, (old, new): (Const, Const)) -> bool {
        // The address of a block goes on naming its function when that is replaced.
        let has_addressed_block = |function| {
            let mut blocks = self.try_body(function).into_iter().flat_map(Body::blocks);
            blocks.any(|block| self.address_of_block(function, block).is_some())
        };
        let tables = self.tables();
        self.own_function().is_none()
            && (tables.const_as_symbol(old)).is_some_and(|old| !has_addressed_block(old))
            && !self.postponed.is_arriving(old)
            && !names_block(tables, new)
    }

    /// Notes a replacement that [may be postponed](Self::may_postpone) for a variable whose
    /// initialiser is large, and says whether this is one.
    pub(crate) fn postpone(
        &mut self,
        (variable, initializer): (Symbol, Const),
        (old, new): (Const, Const),
    ) -> bool {
        if self.symbol(variable).variable().is_none()
            || self.extents.parts(self.tables(), initializer) < LARGE
        {
            return false;
        }
        // After an earlier replacement the table no longer has `old`.
        let map = self.postponed.tables.entry(variable).or_default();
        map.entry(old).or_insert(new);
        self.postponed.leaving.insert(old);
        let mut pending = vec![new];
        while let Some(part) = pending.pop() {
            if self.postponed.arriving.insert(part) {
                pending.extend(self.tables().const_kind(part).operands());
            }
        }
        true
    }

    /// Makes all replacements that have been postponed.
    pub(crate) fn catch_up(&mut self) -> Result<()> {
        for (variable, replacements) in std::mem::take(&mut self.postponed).tables {
            if self.tables().is_erased_symbol(variable) {
                continue;
            }
            let mut map = ConstMap::new();
            for (old, new) in replacements {
                map.insert(old, new);
            }
            self.edit_symbol(variable, |run, data| {
                for constant in data.constants_mut() {
                    let new = map.map(run.tables(), *constant);
                    *constant = run.extents.check_const(run.tables(), new)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Catches up if a call could see that a table is behind.
    #[cold]
    pub(crate) fn catch_up_for(
        &mut self,
        call: &str,
        subject: Handle,
        property: Option<Property>,
    ) -> Result<()> {
        let (postponed, subject) = (&self.postponed, self.decode(subject).ok());
        let could_see = match (call, property, subject) {
            (_, Some(Property::TEXT | Property::TYPES), Some(Entity::Module)) => true,
            (_, Some(Property::TEXT | Property::INITIALIZER), Some(Entity::Symbol(symbol))) => {
                postponed.tables.contains_key(&symbol)
            }
            (
                _,
                Some(Property::IS_USED | Property::ADDRESS_TAKEN),
                Some(Entity::Symbol(symbol)),
            ) => {
                let address = self.tables().const_symbol(symbol);
                postponed.leaving.contains(&address) || postponed.is_arriving(address)
            }
            (_, Some(Property::IS_USED | Property::ADDRESS_TAKEN | Property::USE_COUNT), _)
            | ("read.uses", ..) => subject.is_none_or(|it| it.owner().is_none()),
            (_, Some(_), _) => false,
            (_, None, _) => !BLIND_CALLS.iter().any(|start| call.starts_with(start)),
        };
        if could_see { self.catch_up() } else { Ok(()) }
    }
}

fn names_block(tables: &Tables, constant: Const) -> bool {
    let kind = tables.const_kind(constant);
    matches!(kind, ConstKind::BlockAddress { .. })
        || (kind.operands().iter()).any(|&part| names_block(tables, part))
}
