//! The plugin ABI from the outside: loading, versions, faults and the host's tables.

mod faults;
mod fixtures;
mod intrinsics;
mod loader;
mod promises;
mod random;
mod snapshot;
mod tables;
mod versions;
