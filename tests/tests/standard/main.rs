//! The plugin `standard`.

use passmill_tests::Suite;

fn main() {
    Suite::for_plugin("standard").run()
}
