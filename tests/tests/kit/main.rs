//! What a vendor starts from: the SDK's helpers, the C header, `passmill new` and the examples.

mod examples;
mod header;
mod helpers;
mod legalize;
mod memcheck;
mod programs;
mod rebuild;
mod scaffold;
mod upkeep;

use passmill_tests::{Result, Suite};

/// A version of clang, a file in `programs`, and the flags to compile it with.
type Build = (u32, &'static str, &'static [&'static str]);

const BUILDS: [Build; 12] = [
    (8, "control.c", &["-O2", "-g"]),
    (11, "exceptions.cpp", &["-O2", "-g"]),
    (13, "control.c", &["-O0"]),
    (13, "control.c", &["-O2", "-g"]),
    (16, "control.c", &["-O0", "-g"]),
    (16, "control.c", &["-O2"]),
    (22, "control.c", &["-O0"]),
    (22, "control.c", &["-O2", "-g"]),
    (23, "control.c", &["-O2", "-g"]),
    (14, "exceptions.cpp", &["-O2", "-g"]),
    (22, "exceptions.cpp", &["-O0", "-g"]),
    (22, "exceptions.cpp", &["-O2"]),
];

fn for_each_build(suite: Suite, name: &str, test: fn(u32, &str, &[&str]) -> Result<()>) -> Suite {
    BUILDS
        .into_iter()
        .fold(suite, |suite, (version, file, flags)| {
            let name = format!("{name}::{file}::clang-{version}{}", flags.concat());
            suite.named(name, move || test(version, file, flags))
        })
}

fn main() {
    let suite = Suite::default()
        .test(examples::rust_files)
        .test(examples::c_files)
        .test(examples::coverage_counts_edges)
        .test(legalize::programs_lose_their_vectors_and_copies)
        .test(legalize::half_becomes_float)
        .test(memcheck::planted_overflows_are_found)
        .test(memcheck::only_the_lanes_of_a_mask_are_checked)
        .test(memcheck::right_programs_are_left_in_peace)
        .test(memcheck::two_modules_share_a_constructor)
        .test(header::serves_c_and_cpp)
        .test(helpers::files)
        .test(helpers::llvm_accepts_all_on_the_files)
        .test(helpers::constructors_and_destructors_run)
        .test(helpers::annotations_are_found)
        .test(upkeep::files)
        .test(upkeep::llvm_accepts_hooks_in_the_files)
        .test(upkeep::a_handler_outlives_its_hook)
        .test(upkeep::escaped_slots_stay_in_the_entry)
        .test(upkeep::added_functions_have_landing_pads)
        .test(upkeep::added_functions_have_the_type_id_of_clang)
        .test(upkeep::hooks_in_a_pure_function_run)
        .test(upkeep::coroutines_keep_their_tail_calls)
        .test(upkeep::a_lost_tail_call_gets_a_warning)
        .test(upkeep::a_runtime_does_not_call_a_static)
        .test(upkeep::a_type_with_no_size_stays_off_the_stack)
        .test(scaffold::rust_project_and_tutorial_work)
        .test(scaffold::c_tutorial_works)
        .test(scaffold::c_project_works)
        .test(scaffold::sdk_can_be_named)
        .test(scaffold::mistakes_leave_nothing);
    let suite = for_each_build(suite, "examples::keep_behaviour", examples::keep_behaviour);
    let suite = for_each_build(suite, "helpers::keep_behaviour", helpers::keep_behaviour);
    for_each_build(suite, "rebuild::round_trip", rebuild::round_trip).run()
}
