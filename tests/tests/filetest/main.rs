//! `passmill test`: its RUN lines, its FileCheck and `--bless`.

mod against_llvm;
mod run_lines;
