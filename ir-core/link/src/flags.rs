//! Merging `!llvm.module.flags`, each by the behaviour that it states.

use bstr::BStr;
use passmill_ir::{Md, MdNode, Str, Tables};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) const LIST: &str = "llvm.module.flags";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Behaviour {
    Error,
    Warning,
    Require,
    Override,
    Append,
    AppendUnique,
    Max,
    Min,
}

#[derive(Clone, Copy)]
struct Flag {
    node: MdNode,
    behaviour: Behaviour,
    key: Str,
    value: Md,
}

impl Flag {
    fn read(tables: &Tables, node: MdNode) -> Option<Self> {
        use Behaviour::*;
        let operands: Vec<Md> = tables.md_node(node).operands().collect();
        let [Md::Const(number), Md::String(key), value] = operands[..] else {
            return None;
        };
        let by_number = [
            Error,
            Warning,
            Require,
            Override,
            Append,
            AppendUnique,
            Max,
            Min,
        ];
        let position = tables.const_as_u64(number)?.checked_sub(1)?;
        Some(Self {
            node,
            behaviour: *by_number.get(position as usize)?,
            key,
            value,
        })
    }

    fn with_value(self, tables: &Tables, value: Md) -> Self {
        let mut operands: Vec<Md> = tables.md_node(self.node).operands().collect();
        operands[2] = value;
        let node = match value == self.value {
            true => self.node,
            false => tables.intern_md_tuple(&operands),
        };
        Self {
            node,
            value,
            ..self
        }
    }

    fn number(self, tables: &Tables) -> Option<u64> {
        match self.value {
            Md::Const(value) => tables.const_as_u64(value),
            _ => None,
        }
    }

    fn items(self, tables: &Tables) -> impl Iterator<Item = Md> {
        (self.value.as_node().into_iter()).flat_map(|list| tables.md_node(list).operands())
    }

    /// What it is once a module that lacks it has been added. The least is then 0.
    fn alone(self, tables: &Tables) -> Self {
        match (self.behaviour, self.value) {
            (Behaviour::Min, Md::Const(old)) => {
                self.with_value(tables, Md::Const(tables.const_zero(tables.const_type(old))))
            }
            _ => self,
        }
    }
}

/// The items that libraries add to each flag that is a list. They are joined once, at the end.
#[derive(Default)]
pub(crate) struct Appended(FxHashMap<Str, Vec<Md>>);

impl Appended {
    pub(crate) fn join(mut self, tables: &mut Tables) {
        if self.0.is_empty() {
            return;
        }
        let mut join = |node| {
            let flag = Flag::read(tables, node)?;
            let is_unique = match flag.behaviour {
                Behaviour::Append => false,
                Behaviour::AppendUnique => true,
                _ => return None,
            };
            let mut seen = FxHashSet::default();
            let items = flag.items(tables).chain(self.0.remove(&flag.key)?);
            let items: Vec<Md> = items.filter(|&it| !is_unique || seen.insert(it)).collect();
            Some(
                flag.with_value(tables, Md::Node(tables.intern_md_tuple(&items)))
                    .node,
            )
        };
        let nodes = tables.find_named_metadata(LIST).unwrap_or_default().iter();
        let joined = nodes.map(|&node| join(node).unwrap_or(node)).collect();
        *tables.named_metadata_mut(LIST) = joined;
    }
}

/// Adds a library's flags, which are nodes of the module by now.
pub(crate) fn merge(
    tables: &mut Tables,
    added: &[MdNode],
    appended: &mut Appended,
    warnings: &mut Vec<String>,
) -> Result<(), String> {
    let read = |nodes: &[MdNode]| -> Vec<Flag> {
        nodes
            .iter()
            .filter_map(|&it| Flag::read(tables, it))
            .collect()
    };
    let (ours, theirs) = (
        read(tables.find_named_metadata(LIST).unwrap_or_default()),
        read(added),
    );
    if theirs.is_empty() {
        return Ok(());
    }
    let by_key = |flags: &[Flag]| -> FxHashMap<Str, Flag> {
        let valued = flags.iter().filter(|it| it.behaviour != Behaviour::Require);
        valued.map(|&flag| (flag.key, flag)).collect()
    };
    let (our_keys, their_keys) = (by_key(&ours), by_key(&theirs));
    let mut merged = Vec::new();
    for &flag in &ours {
        merged.push(match their_keys.get(&flag.key) {
            _ if flag.behaviour == Behaviour::Require => flag,
            Some(&other) => combine(tables, flag, other, appended, warnings)?,
            None => flag.alone(tables),
        });
    }
    let present: FxHashSet<MdNode> = ours.iter().map(|flag| flag.node).collect();
    merged.extend(theirs.iter().filter_map(|&flag| match flag.behaviour {
        Behaviour::Require => Some(flag).filter(|it| !present.contains(&it.node)),
        _ if our_keys.contains_key(&flag.key) => None,
        _ if ours.is_empty() => Some(flag),
        _ => Some(flag.alone(tables)),
    }));

    let values = by_key(&merged);
    for flag in merged
        .iter()
        .filter(|it| it.behaviour == Behaviour::Require)
    {
        if let [Md::String(key), value] = flag.items(tables).collect::<Vec<_>>()[..]
            && values.get(&key).is_none_or(|it| it.value != value)
        {
            let key = BStr::new(tables.bytes(key));
            return Err(format!(
                "the module flag {key:?} lacks the value that another requires"
            ));
        }
    }
    *tables.named_metadata_mut(LIST) = merged.iter().map(|flag| flag.node).collect();
    Ok(())
}

fn combine(
    tables: &Tables,
    ours: Flag,
    theirs: Flag,
    appended: &mut Appended,
    warnings: &mut Vec<String>,
) -> Result<Flag, String> {
    use Behaviour::*;
    let key = BStr::new(tables.bytes(ours.key));
    let differs = || format!("its module flag {key:?} has another value than the module's");
    // The flag whose behaviour counts. LLVM has changed that of several flags over the years.
    let ruler = match (ours.behaviour, theirs.behaviour) {
        (a, b) if a == b => ours,
        (Override, _) => return Ok(ours),
        (_, Override) => return Ok(theirs),
        (Error | Max | Min, Error | Warning | Max | Min) => ours,
        (Warning, Error | Max | Min) => theirs,
        _ => {
            return Err(format!(
                "its module flag {key:?} has another behaviour than the module's"
            ));
        }
    };
    let is_greater = theirs.number(tables) > ours.number(tables);
    let value = match ruler.behaviour {
        Append | AppendUnique => {
            let items = appended.0.entry(ours.key).or_default();
            items.extend(theirs.items(tables));
            ours.value
        }
        _ if ours.value == theirs.value => ours.value,
        Max if is_greater => theirs.value,
        Min if !is_greater => theirs.value,
        Max | Min => ours.value,
        Warning => {
            warnings.push(format!("{}, which stays", differs()));
            ours.value
        }
        Error | Override | Require => return Err(differs()),
    };
    Ok(ruler.with_value(tables, value))
}
