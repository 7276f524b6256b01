//! Intrinsics that the target has under a name which no row of theirs leads to.

use passmill_ir::Tables;
use passmill_ir::schema::intrinsics::{self, targets};

use crate::report::quoted;
use crate::{Place, Report, Route};

pub(super) fn rename(tables: &mut Tables, route: &Route, report: &mut Report) {
    for symbol in tables.symbols().collect::<Vec<_>>() {
        let name = tables.symbol_name_bytes(symbol);
        let Some(new) = older_name(route, name).map(|new| tables.intern(new)) else {
            continue;
        };
        let (what, place) = (quoted(name.escape_ascii()), Place::symbol(tables, symbol));
        if tables.set_symbol_name(symbol, Some(new)).is_ok() {
            report.rewritten(what, place);
        }
    }
}

fn older_name(route: &Route, name: &[u8]) -> Option<Vec<u8>> {
    let short = name.strip_prefix(b"llvm.")?;
    if let Some((plain, overloaded)) = targets::without_overloads(short) {
        return (!route.has(overloaded)).then(|| [b"llvm.", plain].concat());
    }
    let row = intrinsics::forms(short).first()?;
    Some(match row.name {
        _ if route.has(row.own) => return None,
        "eh.recoverfp" => "llvm.x86.seh.recoverfp".into(),
        "objc.clang.arc.use" => "clang.arc.use".into(),
        // These were calls of the runtime.
        name if name.starts_with("objc.") && !name.contains(".arc.") => {
            name.replace('.', "_").into()
        }
        _ => return None,
    })
}
