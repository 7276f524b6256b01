//! Write LLVM IR passes that load into every passmill.
