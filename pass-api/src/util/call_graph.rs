//! The call graph, bottom-up.

use rustc_hash::FxHashMap;

use crate::{Function, Module};

/// Functions that all lead to each other by direct calls, or one function that is on no such cycle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CallGroup {
    /// The functions.
    pub functions: Vec<Function>,
    /// Whether a function of the group calls one of the group, perhaps itself.
    pub is_recursive: bool,
}

/// The defined functions in groups, each group after all that it calls directly. For module passes.
///
/// This is Tarjan's search for strongly connected components.
pub fn bottom_up(module: Module) -> Vec<CallGroup> {
    /// The place on `open` of a function whose group is complete.
    const DONE: usize = usize::MAX;
    struct Visit {
        place: usize,
        /// The lowest place on `open` that it leads to.
        lowest: usize,
        callees: std::vec::IntoIter<Function>,
    }
    let (mut groups, mut open) = (Vec::new(), Vec::new());
    let mut places = FxHashMap::<Function, usize>::default();
    // The root of the search calls every function, and is in no group.
    let mut path = vec![Visit {
        place: DONE,
        lowest: DONE,
        callees: module.functions().into_iter(),
    }];
    while let Some(visit) = path.last_mut() {
        if let Some(callee) = visit.callees.next() {
            if let Some(&place) = places.get(&callee) {
                visit.lowest = visit.lowest.min(place);
            } else if !callee.is_declaration() {
                places.insert(callee, open.len());
                path.push(Visit {
                    place: open.len(),
                    lowest: DONE,
                    callees: callee.callees().into_iter(),
                });
                open.push(callee);
            }
            continue;
        }
        let (place, lowest) = (visit.place, visit.lowest);
        path.pop();
        match path.last_mut() {
            Some(caller) if lowest < place => caller.lowest = caller.lowest.min(lowest),
            Some(_) => {
                let functions = open.split_off(place);
                places.extend(functions.iter().map(|&function| (function, DONE)));
                groups.push(CallGroup {
                    functions,
                    is_recursive: lowest == place,
                });
            }
            None => {}
        }
    }
    groups
}
