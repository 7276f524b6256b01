//! Support for the integration tests, comparisons with LLVM and benchmarks.
