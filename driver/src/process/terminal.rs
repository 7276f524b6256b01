//! Making text from an input safe for standard error.

/// What each line of a message after its first starts with.
pub(crate) const INDENT: &str = "    ";

/// Replaces control characters, so that text from an input cannot command the terminal.
pub(crate) fn printable(text: &str) -> String {
    let is_command = |c: char| c.is_control() && c != '\n' && c != '\t';
    text.replace(is_command, "\u{fffd}")
}

/// The same for a name, which may hold a line break. That is shown as IR spells it.
pub(crate) fn one_line(name: &str) -> String {
    printable(name).replace('\n', "\\0A")
}

/// The same for text that may quote a name: no later line of it looks like the start of a message.
pub(crate) fn indented(text: &str) -> String {
    printable(text).replace('\n', &format!("\n{INDENT}"))
}
