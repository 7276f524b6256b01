//! The plugin `standard`.

mod interprocedural;

use passmill_tests::Suite;

fn main() {
    interprocedural::add_tests(Suite::for_plugin("standard")).run()
}
