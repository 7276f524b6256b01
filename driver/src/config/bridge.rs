//! The `[bridge]` table: which pipeline runs where in a compiler.

use super::tree::Node;
use super::{DEFAULT_PIPELINE, Pipeline};
use crate::error::Result;

/// The `[bridge]` table.
#[derive(Debug, Default)]
pub(crate) struct Bridge {
    /// What runs at `position`, and where `-passes` says `passmill`.
    pub(crate) pipeline: Option<String>,
    position: Position,
    /// The keys that are named after a position, in its order. They stand in for `position`.
    by_position: Vec<(Position, String)>,
}

/// Where in a build a pipeline runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Position {
    Start,
    #[default]
    End,
    Link,
}

impl Position {
    const ALL: [Self; 3] = [Self::Start, Self::End, Self::Link];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::End => "end",
            Self::Link => "link",
        }
    }

    fn read(node: &Node) -> Result<Self> {
        let name = node.string()?;
        let found = Self::ALL.into_iter().find(|it| it.name() == name.text);
        found.ok_or_else(|| name.unknown("position", Self::ALL.map(Self::name)))
    }
}

impl Bridge {
    /// The name of the pipeline that runs at `position`, if one does.
    pub(crate) fn pipeline_at(&self, position: Position) -> Option<&str> {
        if self.by_position.is_empty() {
            let name = self.pipeline.as_deref().unwrap_or(DEFAULT_PIPELINE);
            return (position == self.position).then_some(name);
        }
        let found = self.by_position.iter().find(|(at, _)| *at == position);
        found.map(|(_, name)| name.as_str())
    }

    /// The positions at which a pipeline runs, in their order.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Position> {
        (Position::ALL.into_iter()).filter(|&position| self.pipeline_at(position).is_some())
    }

    /// The position, if `pipeline` runs there and it is in the compiler.
    pub(crate) fn plain_position(&self) -> Option<Position> {
        (self.by_position.is_empty() && self.position != Position::Link).then_some(self.position)
    }

    pub(super) fn read(node: &Node, pipelines: &[Pipeline]) -> Result<Self> {
        let keys = ["pipeline", "position", "start", "end", "link"];
        let [pipeline, position, by_position @ ..] = node.table()?.fields(keys)?;
        let read_name = |node: &Node| {
            let name = node.string()?;
            let names = pipelines.iter().map(|pipeline| &pipeline.name.text);
            match names.clone().any(|known| *known == name.text) {
                true => Ok(name.text),
                false => Err(name.unknown("pipeline", names)),
            }
        };
        if let Some(position) = position
            && by_position.iter().any(Option::is_some)
        {
            let error = (position.span).error("`position` cannot go with `start`, `end` or `link`");
            return Err(error.help("name each pipeline by its position, as in `end = \"default\"`"));
        }
        let by_position = Position::ALL.into_iter().zip(by_position);
        let by_position = by_position.filter_map(|(at, node)| Some((at, node?)));
        Ok(Self {
            pipeline: pipeline.map(read_name).transpose()?,
            position: position.map_or(Ok(Position::End), Position::read)?,
            by_position: by_position
                .map(|(at, node)| Ok((at, read_name(node)?)))
                .collect::<Result<_>>()?,
        })
    }
}
