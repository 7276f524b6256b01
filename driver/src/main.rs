//! The `passmill` command.

fn main() {}
