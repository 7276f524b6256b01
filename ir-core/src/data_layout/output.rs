//! The layouts that the tools which read a module may go by.

use std::ops::Deref;

use super::DataLayout;
use crate::schema::{Actor, Versions, upgrade_layout};
use crate::{Align, Tables, Type};

/// The tightest and the loosest layout of any target. What they agree on holds for all.
const EXTREMES: [&str; 2] = [
    "e-p:16:8-i16:8-i32:8-i64:8-f16:8-f32:8-f64:8-f80:8-f128:8\
     -v16:8-v32:8-v64:8-v128:8-v256:8-v512:8-v1024:8-v2048:8",
    "E-p:128:128-i64:64-i128:128-i256:256",
];

/// The layout that passes go by, to which it dereferences, and the others that may take its place
/// once the module is written.
#[derive(Debug)]
pub struct OutputLayout {
    expected: DataLayout,
    others: Vec<DataLayout>,
}

impl OutputLayout {
    /// The layouts of a module that LLVM `reader` will read, or else any later one than its own.
    /// As for [`DataLayout::of_module`], a target without a layout has none.
    ///
    /// | The module has | Expected | Others |
    /// | --- | --- | --- |
    /// | a layout, and a `reader` | what that back end uses | what its readers use |
    /// | a layout | that | what later LLVMs make of it |
    /// | no layout | `assumed` | none |
    /// | no layout and no triple | LLVM's default | those of all targets |
    pub fn of(tables: &Tables, assumed: Option<&DataLayout>, reader: Option<u32>) -> Option<Self> {
        fn text(field: &Option<Vec<u8>>) -> std::borrow::Cow<'_, str> {
            String::from_utf8_lossy(field.as_deref().unwrap_or_default())
        }
        let (stated, triple) = (
            text(&tables.header.data_layout),
            text(&tables.header.triple),
        );
        if stated.is_empty() {
            let extremes = EXTREMES.iter().filter(|_| assumed.is_none());
            return Some(Self {
                expected: DataLayout::of_module(tables, assumed)?,
                others: extremes.flat_map(DataLayout::parse).collect(),
            });
        }
        let upgraded = |version, actor| upgrade_layout(&stated, &triple, version, actor);
        let mut texts = vec![stated.to_string()];
        match reader {
            Some(version) => {
                let actors = [Actor::BackEnd, Actor::BitcodeReader];
                texts.splice(..0, actors.map(|actor| upgraded(version, actor)));
            }
            None => texts.extend(Versions::ALL.iter().map(|it| upgraded(it, Actor::BackEnd))),
        }
        texts.dedup();
        let mut layouts = texts.iter().map(DataLayout::parse);
        Some(Self {
            expected: layouts.next()?.ok()?,
            others: layouts.collect::<Result<_, _>>().ok()?,
        })
    }

    /// Whether `question` has an answer, and the same one under every layout.
    pub fn agree<T: PartialEq>(&self, question: impl Fn(&DataLayout) -> Option<T>) -> bool {
        self.agreed(question).is_some()
    }

    /// The answer to `question`, if it is the same under every layout.
    pub fn agreed<T: PartialEq>(&self, question: impl Fn(&DataLayout) -> Option<T>) -> Option<T> {
        let answer = question(&self.expected);
        let is_shared = self.others.iter().all(|other| question(other) == answer);
        answer.filter(|_| is_shared)
    }

    /// The ABI alignment that an object of this type has under every layout.
    pub fn certain_align(&self, tables: &Tables, ty: Type) -> Option<Align> {
        let layouts = self.others.iter().chain([&self.expected]);
        let alignments = layouts.filter_map(|layout| layout.abi_align(tables, ty));
        alignments.min_by_key(|align| align.bytes())
    }
}

impl Deref for OutputLayout {
    type Target = DataLayout;

    fn deref(&self) -> &DataLayout {
        &self.expected
    }
}
