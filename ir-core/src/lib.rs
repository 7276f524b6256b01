//! LLVM IR: storage, text reader and writer, verifier and analyses.
