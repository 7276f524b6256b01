//! The plugin `standard`.

mod gpu_kernel;
mod interprocedural;
mod scalar;

use passmill_tests::Suite;

fn main() {
    scalar::add_tests(interprocedural::add_tests(Suite::for_plugin("standard"))).run()
}
