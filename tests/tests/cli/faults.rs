//! When a plugin or the machine fails, the run says so truly, and loses nothing that was said.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::thread;
use std::time::Duration;

use passmill_tests::{Result, Run, artifacts, need, tool};

use crate::project::{MODULE, Project, assert_has, expect};

/// A module that is large enough to be mapped, and to be worked on by several threads.
fn large_module() -> String {
    let function = |number| format!("define i32 @f{number}(i32 %x) {{\n  ret i32 %x\n}}\n");
    (0..10_000).map(function).collect()
}

#[test]
fn a_pass_that_fails_is_still_heard() {
    let project = Project::with_probe("");
    let flags = "--passes spoil --set spoil.how=report-and-fail --stats --remarks-file r.json";
    let said = project.fails(1, &format!("run in.ll {flags}"));
    let pieces = [
        "printed first",
        "warned first",
        " 7  spoil: counted first",
        "told to fail",
    ];
    assert_has(&said, &pieces);
    assert_has(&project.read("r.json"), &["warned first"]);
}

#[test]
fn a_pass_that_never_returns_is_still_heard() {
    let project = Project::with_probe("");
    project.write("other.ll", MODULE);
    for (flags, cause) in [
        ("spoil.how=report-and-abort", "aborted"),
        ("spoil.how=report-and-abort other.ll --out-dir o", "aborted"),
        ("spoil.how=report-and-hang --timeout 2", "timeout"),
    ] {
        let said = project.fails(1, &format!("run in.ll --passes spoil --set {flags}"));
        assert_has(
            &said,
            &["printed first\nwarning: ", "warned first\n", cause],
        );
    }
}

#[test]
fn what_an_earlier_pass_said_is_not_repeated_by_a_crash() {
    let project = Project::with_probe("");
    let printed = project.ok("run in.ll --passes print-scev").err;
    let said = project.fails(
        1,
        "run in.ll --passes print-scev,spoil --set spoil.how=abort",
    );
    let first = printed.lines().next().expect("the pass prints");
    assert_eq!(said.matches(first).count(), printed.matches(first).count());
}

#[test]
fn what_a_plugin_prints_stays_out_of_results() {
    let project = Project::with_probe("");
    project.write("other.ll", MODULE);
    for outputs in [
        "",
        "-o /dev/stdout",
        "-o out.ll --report -",
        "other.ll --out-dir out --depfile /dev/fd/1",
    ] {
        let printed = project.ok(&format!(
            "run in.ll {outputs} --passes spoil --set spoil.how=print"
        ));
        assert!(printed.out.contains("@hot") || printed.out.contains("in.ll"));
        assert!(!printed.out.contains("said in C"), "{outputs}");
        assert_has(&printed.err, &["said in C\n"]);
    }
    let said = project.fails(
        1,
        "run in.ll --passes spoil --set spoil.how=print-and-abort",
    );
    assert_has(&said, &["said in C\n", "aborted"]);
}

#[test]
fn an_exit_on_a_thread_while_a_pass_is_made_is_a_failure() {
    let arguments = "run in.ll --passes spoil --set spoil.how=exit-on-a-thread-when-made";
    let said = Project::with_probe("").fails(1, arguments);
    assert_has(&said, &["`spoil`", "called `exit` on another thread"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_exit_that_runs_no_handlers_is_a_failure() {
    let project = Project::with_probe("");
    for how in ["_exit", "_Exit"] {
        let said = project.fails(
            1,
            &format!("run in.ll --passes spoil --set spoil.how={how}"),
        );
        assert_has(&said, &["`spoil`", &format!("called `{how}` in function")]);
    }
    project.write("other.ll", MODULE);
    let batch = "run in.ll other.ll --out-dir out --passes spoil --set spoil.how=vanish";
    assert_has(&project.fails(1, batch), &["2 of 2 inputs failed"]);
}

#[test]
fn a_plugins_child_process_may_exit() -> Result<()> {
    for function in ["exit", "_exit"] {
        let project = Project::new();
        let body = format!(
            "int status; if (!fork()) {function}(7); wait(&status);
            dprintf(2, \"status %d\\n\", WEXITSTATUS(status)); abort();"
        );
        need!(plugin_with_constructor(&project, &body));
        let said = project.fails(1, "run in.ll --passes '' --plugin ./odd.so");
        assert!(said.starts_with("status 7\n"), "{said}");
    }
    Ok(())
}

fn plugin_with_constructor(project: &Project, body: &str) -> Result<()> {
    let source = format!(
        "#include <pthread.h>\n#include <stdio.h>\n#include <stdlib.h>
        #include <sys/wait.h>\n#include <unistd.h>
        void *passmill_c_plugin_odd[2];
        void *leave(void *unused) {{ quick_exit(0); }}
        __attribute__((constructor)) static void start(void) {{ {body} }}"
    );
    let mut cc = Command::new(tool("cc")?);
    cc.args(["-shared", "-fPIC", "-pthread", "-xc", "-", "-o"]);
    cc.arg(project.path("odd.so")).pipe(source).map(drop)
}

#[test]
fn the_timeout_ends_every_hang_in_a_constructor() -> Result<()> {
    let project = Project::new();
    // If the timeout fails, the alarm ends the process, by its signal.
    need!(plugin_with_constructor(
        &project,
        "alarm(60); for (;;) pause();"
    ));
    for _ in 0..40 {
        let said = project.fails(1, "run in.ll --passes '' --plugin ./odd.so --timeout 0.02");
        assert_has(&said, &["odd.so", "ran past the timeout"]);
    }
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn an_exit_on_a_thread_that_a_constructor_starts_is_a_failure() -> Result<()> {
    let project = Project::new();
    let body = "pthread_t thread; pthread_create(&thread, 0, leave, 0); pthread_join(thread, 0);";
    need!(plugin_with_constructor(&project, body));
    let said = project.fails(1, "run in.ll --passes '' --plugin ./odd.so");
    assert_has(&said, &["a plugin called `exit`"]);
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn an_input_that_is_cut_while_it_is_read_is_named() -> Result<()> {
    let text = large_module();
    // The first cut takes pages away. The second leaves them, with zeros at the end.
    for length in [0, text.len() - 1] {
        let project = Project::new();
        project.write("in.ll", &text);
        // With no room for its first log line, passmill waits just after it has mapped the file.
        let (mut log, mut stderr) = UnixStream::pair()?;
        stderr.set_nonblocking(true)?;
        while stderr.write(b"\n").is_ok() {}
        stderr.set_nonblocking(false)?;
        let mut child = project
            .command("verify -v in.ll")
            .stderr(OwnedFd::from(stderr))
            .spawn()?;
        while !fs::read_to_string(format!("/proc/{}/maps", child.id()))?.contains("in.ll") {
            assert!(child.try_wait()?.is_none());
            thread::sleep(Duration::from_millis(1));
        }
        File::options()
            .write(true)
            .open(project.path("in.ll"))?
            .set_len(length as u64)?;
        let said = io::read_to_string(&mut log)?;
        assert_eq!(child.wait()?.code(), Some(1), "{}", said.trim());
        assert_has(said.trim(), &["cannot read in.ll: it changed while"]);
    }
    Ok(())
}

#[test]
fn a_batch_needs_no_room_for_temporary_files() -> Result<()> {
    let project = Project::new();
    project.write("s/a.ll", "define");
    project.write("s/b.ll", "declare");
    // No file can grow under this limit, but the pipe to `cat` works.
    for start in ["trap '' XFSZ; ulimit -f 0", "export TMPDIR=absent"] {
        let script = format!("({start}; \"$0\" run s --out-dir out --passes '') 2>&1 | cat");
        let said = project.shell(&script).text()?;
        assert_has(&said, &["s/a.ll:1:", "2 of 2 inputs failed"]);
    }
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn work_goes_on_when_threads_cannot_start() -> Result<()> {
    let project = Project::new();
    project.write("in.ll", large_module());
    let expected = project.ok("run in.ll --passes ''").out;
    // The stacks of that many threads do not fit.
    let limited =
        |arguments| project.shell(&format!("ulimit -v 1000000; \"$0\" {arguments} -j 64"));
    assert!(limited("run in.ll --passes ''").text()? == expected);
    limited("verify in.ll in.ll").succeed().map(drop)
}

#[test]
fn a_thread_that_is_needed_and_cannot_start_is_an_error() {
    let project = Project::with_probe("");
    project.write("other.ll", MODULE);
    for flags in ["--timeout 100", "other.ll --out-dir out"] {
        let mut command = project.command(&format!("run in.ll {flags} --passes thaw"));
        let said = expect(1, command.env("RUST_MIN_STACK", (1_u64 << 60).to_string())).err;
        assert_has(&said, &["error: cannot start a thread"]);
        assert!(!said.contains("panicked"), "{said}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_names_the_input() -> Result<()> {
    let project = Project::new();
    File::create(project.path("huge.ll"))?.set_len(900 << 20)?;
    for arguments in ["run huge.ll --passes ''", "verify huge.ll in.ll -j 1"] {
        let script = format!("ulimit -c 0; ulimit -v 500000; exec \"$0\" {arguments}");
        let said = expect(1, &mut project.shell(&script)).err;
        assert_has(&said, &["error: out of memory", "huge.ll"]);
    }
    Ok(())
}

#[test]
fn a_name_cannot_forge_a_line_of_diagnostics() {
    let project = Project::with_probe("");
    let forged = "\nforged.c:1:1: error: no";
    project.write(
        "in.ll",
        MODULE.replace("@hot", &format!("@\"f{}\"", forged.replace('\n', "\\0A"))),
    );
    project.write(&format!("s/{forged}.ll"), "define");
    project.write("s/b.ll", MODULE);
    for (status, arguments) in [
        (0, "run in.ll --passes thaw --remarks --print-changed"),
        (
            1,
            "run in.ll --passes spoil --set spoil.how=report-and-fail",
        ),
        (1, "run in.ll --passes spoil --set spoil.how=abort"),
        (1, "run in.ll --passes spoil --set spoil.how=order"),
        (1, "verify s"),
    ] {
        let said = expect(status, &mut project.command(arguments)).err;
        assert_has(&said, &["forged.c"]);
        let is_forged = |line: &str| line.trim_start().starts_with("forged");
        assert!(!said.lines().any(is_forged), "{said}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_command_is_loaded_at_a_random_address() -> Result<()> {
    const POSITION_INDEPENDENT: u16 = 3;
    let mut header = [0; 18];
    File::open(artifacts::driver())?.read_exact(&mut header)?;
    assert_eq!(
        u16::from_ne_bytes([header[16], header[17]]),
        POSITION_INDEPENDENT
    );
    Ok(())
}
