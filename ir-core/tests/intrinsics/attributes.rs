//! The attributes that each LLVM gives the intrinsics are those of the rows.

use passmill_ir::schema::intrinsics::{self, Change, Intrinsic};
use passmill_ir::schema::{Access, Effects, Location, MemoryEffects, Versions};
use passmill_tests::Result;

use crate::sample::{Sample, tables_of};
use crate::{declared_name, for_each_llvm, reprinted};

const KEYWORDS: [(&str, Effects); 9] = [
    ("nounwind", Effects::NO_UNWIND),
    ("willreturn", Effects::WILL_RETURN),
    ("speculatable", Effects::SPECULATABLE),
    ("nofree", Effects::NO_FREE),
    ("nosync", Effects::NO_SYNC),
    ("nocallback", Effects::NO_CALLBACK),
    ("noreturn", Effects::NO_RETURN),
    ("convergent", Effects::CONVERGENT),
    ("noduplicate", Effects::NO_DUPLICATE),
];

#[test]
fn each_llvm_writes_the_names_and_attributes_of_its_own_rows() -> Result<()> {
    for_each_llvm(|version| {
        let tables = tables_of(version);
        let own = intrinsics::all().filter(|row| row.own.contains(version));
        let samples: Vec<_> = own.map(|row| Sample::new(&tables, row)).collect();
        let source: String = samples.iter().map(|it| it.declaration(&tables)).collect();
        let printed = reprinted(version, &source)?;
        let mut faults = Vec::new();
        for Sample { row, name, .. } in &samples {
            match printed.iter().find(|line| declared_name(line) == name) {
                Some(line) => faults.extend(difference(version, row, line).map(|it| it + line)),
                // From LLVM 19 these become debug records.
                None if version >= 19 && row.name.starts_with("dbg.") => {}
                None => faults.push(format!("it does not write {name}")),
            }
        }
        Ok(faults)
    })
}

fn difference(version: u32, row: &'static Intrinsic, declaration: &str) -> Option<String> {
    let (_, params) = declaration.split_once('@')?.1.split_once('(')?;
    let (params, attributes) = params.split_once(") {").unwrap_or((params, ""));
    // The bounds of a `range` have a comma too.
    let params = params
        .split(", ")
        .filter(|it| !it.starts_with(|c: char| c == '-' || c.is_numeric()));
    let is_newest = row.next().is_none() && row.own.iter().next_back() == Some(version);
    for (slot, param) in row.params.iter().zip(params) {
        if version >= 9 && param.contains("immarg") != slot.immediate.contains(version) {
            return Some("immarg differs: ".into());
        }
        let is_uncaptured = param.contains("nocapture") || param.contains("captures(none)");
        let found = (
            !is_uncaptured,
            old_access(param),
            param.contains("returned"),
        );
        if is_newest && found != (slot.may_capture, slot.access, slot.is_returned) {
            return Some(format!("`{param}` differs: "));
        }
    }

    if attributes.is_empty() && row.effects.contains(Effects::NO_UNWIND) {
        return Some("it does not know ".into());
    }
    let words: Vec<_> = attributes.split(' ').collect();
    let stated = KEYWORDS
        .iter()
        .filter(|(keyword, _)| words.contains(keyword));
    let stated: Effects = stated.map(|&(_, effect)| effect).collect();
    // Where the rows are more cautious on purpose.
    let ignored = match row.name {
        "smul.fix" | "umul.fix" => Effects::SPECULATABLE,
        "localescape" | "experimental.noalias.scope.decl" => Effects::NO_DUPLICATE,
        name if name.starts_with("coro.") => Effects::NO_DUPLICATE,
        _ => Effects::empty(),
    };
    let agrees = (stated ^ row.effects) - Effects::PINNED - ignored == Effects::empty()
        && memory(attributes) == row.memory;
    (is_newest && !agrees).then(|| format!("the effects are not {:?}: ", row.effects))
}

fn old_access(attributes: &str) -> Access {
    match () {
        () if attributes.contains("readnone") => Access::empty(),
        () if attributes.contains("readonly") => Access::READ,
        () if attributes.contains("writeonly") => Access::WRITE,
        () => Access::all(),
    }
}

fn memory(attributes: &str) -> MemoryEffects {
    let Some((_, list)) = attributes.split_once("memory(") else {
        return match attributes.contains("argmemonly") {
            true => MemoryEffects::NONE.with(Location::Arguments, old_access(attributes)),
            false => MemoryEffects::everywhere(old_access(attributes)),
        };
    };
    let access = |word| match word {
        "none" => Access::empty(),
        "read" => Access::READ,
        "write" => Access::WRITE,
        _ => Access::all(),
    };
    let items = list.split(')').next().unwrap().split(", ");
    items.fold(MemoryEffects::NONE, |memory, item| {
        match item.split_once(": ") {
            None => MemoryEffects::everywhere(access(item)),
            Some(("argmem", word)) => memory.with(Location::Arguments, access(word)),
            Some(("inaccessiblemem", word)) => memory.with(Location::Inaccessible, access(word)),
            Some(_) => panic!("no row has `{item}`"),
        }
    })
}

#[test]
fn the_forms_of_an_intrinsic_follow_each_other() {
    for row in intrinsics::all() {
        assert!(row.knowers() != Versions::NONE, "{}", row.name);
        assert!(!row.own.meets(row.upgraded), "{}", row.name);
        if let Some((next, change)) = row.next()
            && change != Change::Meaning
        {
            let expected = row.own.last().map(|last| last + 1);
            assert!(
                expected.is_none() || next.own.first() == expected,
                "{}",
                row.name
            );
        }
    }
}
