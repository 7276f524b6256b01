//! The text that records the ABI's layouts and numbers.

use std::collections::HashSet;

/// Where the snapshot is in a checkout.
pub const PATH: &str = "tests/tests/abi/snapshot.txt";

/// The entries of the `old` snapshot that the `new` one does not have as they were.
///
/// An entry is a line with the indented lines below it, so a table that has gained a function is
/// lost too, although none of its lines is.
pub fn lost_entries(old: &str, new: &str) -> Vec<String> {
    let kept: HashSet<String> = entries(new).into_iter().collect();
    let mut lost = entries(old);
    lost.retain(|entry| !kept.contains(entry));
    lost
}

fn entries(snapshot: &str) -> Vec<String> {
    let lines: Vec<_> = snapshot.lines().collect();
    let entries = lines.chunk_by(|_, next| next.starts_with(' '));
    entries.map(|lines| lines.join("\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::lost_entries;

    #[test]
    fn only_new_entries_lose_nothing() {
        let (table, number) = ("type T\n    a: u8\n    b: u8", "N::X = 1");
        let lost = |new: &str| lost_entries(&format!("{table}\n{number}\n"), new);
        assert!(lost(&format!("type S\n    a: u8\n{table}\nN::W = 2\n{number}\n")).is_empty());
        assert_eq!(lost(&format!("{table}\nN::X = 2\n")), [number]);
        assert_eq!(lost(&format!("{table}\n    c: u8\n{number}\n")), [table]);
        assert_eq!(lost("type T\n    b: u8\n    a: u8\nN::X = 1\n"), [table]);
    }
}
