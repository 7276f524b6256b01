//! Our FileCheck gives the verdict of LLVM's on the same checks and input.

use std::fs;

use fastrand::Rng;
use passmill_tests::{Llvm, Result, Run, need, passmill};

#[derive(Debug)]
struct Case {
    options: String,
    checks: String,
    input: String,
}

/// Options, checks (a line each after `C`, the prefix), input, and whether it passes.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str, bool)] = &[
    ("", "C: a  b\nC-NEXT: c", "x a\tb\r\nc", true),
    ("", "C: a\nC-NEXT: c", "a\nb\nc", false),
    ("", "C: a\nC-NEXT: c", "a c\nc", false),
    ("", "C-NEXT: a", "\na", false),
    ("", "C: a\nC-SAME: {{^}} b{{$}}", "a b\n", true),
    ("", "C: a\nC-SAME: b", "a\nb", false),
    ("", "C: a\nC-EMPTY:\nC-EMPTY:\nC-NEXT: b", "a\n\n\nb", true),
    ("", "C: a\nC-EMPTY:", "a\n \nb", false),
    ("", "C: a\nC-EMPTY: b", "a\n\nb", false),
    ("", "C:", "a", false),
    ("", "C: a\nC-NOT: b\nC: c", "b a c b", true),
    ("", "C: a\nC-NOT: b", "a c b", false),
    ("", "C-NOT: [[X]]\nC: [[X:b]]", "ab", true),
    ("", "C-NOT: [[X]]", "a", false),
    ("", "C-DAG: b\nC-DAG: a\nC: c", "a b c", true),
    ("", "C-DAG: a\nC-DAG: a", "a", false),
    ("", "C-DAG: b\nC-NOT: x\nC-DAG: a", "a b", false),
    ("", "C-DAG-NOT: a\nC: b", "b", false),
    ("", "C_NEXT: a\nC: b", "b", false),
    ("", "C-LABEL: f\nC: a\nC-LABEL: g", "f\ng\na\ng", false),
    ("", "C-LABEL: [[X:f]]", "f", false),
    ("", "C-COUNT-3: a\nC-NOT: a", "a a\na", true),
    ("", "C-COUNT-3: a", "a a", false),
    ("", "C-COUNT-0: a", "a", false),
    ("", "C: [[X:a|ab]]\nC-NEXT: <[[X]]>", "ab\n<ab>", true),
    ("", "C: [[X:%.*]] = add [[X]],", "%a = add %b,\n%c = add %c,", true),
    ("", "C: [[X:%.*]] = add [[X]],", "%a = add %b,", false),
    ("", "C: [[[X:[0-9]+]] x i8]\nC: [[X]]", "[12 x i8] 12", true),
    ("", r"C: {{[\d]\d[]x][[:digit:]]a{2,}b}}", r"\d]1aab", true),
    ("", "C: a{{[^x]}}b", "a\nb", false),
    ("", "C: a{{[[:space:]]}}b", "a\nb", true),
    ("", "C: {{a{}} {{(}}", "a{ (", false),
    ("", "C: {{[0-9]{2}}}", "12", false),
    ("", "C: [[", "[[", false),
    ("", "C{LITERAL}: [[a]] {{b}}", "[[a]] {{b}}", true),
    ("", "COM: C: b\nXC: b\nA-C: b\nC-OTHER: b\nret ; C: a", "a", true),
    ("", "C: %[[#N:]]\nC: %[[#N + 2 - 1]] [[#%x,N+1]] [[#]]", "%9 %10 a 3", true),
    ("", "C: %[[#N:]]\nC: %[[#N+1]]", "%9 %11", false),
    ("", "C: [[#%X,N:]]\nC: [[#M:N+1]]\nC: [[#%d,M-300]]", "FF 100 -44", true),
    ("", "C: [[#N:]] [[#N]]", "1 1", false),
    ("", "\nC: [[@LINE+1]] [[#@LINE-1]]", "3 1", true),
    ("", "none", "a", false),
    ("", "C-NOT: a", "", false),
    ("--allow-empty", "C-NOT: a", "", true),
    ("-DX=a.", "C: [[X]]", "a.", true),
    ("-DX=a.", "C: [[X]]", "ab", false),
    ("--implicit-check-not=x", "C: a\nC: x", "a x", true),
    ("-implicit-check-not x", "C: a\nC: x", "a x x", false),
    ("--check-prefixes=A,C-B", "A: a\nC-B-NEXT: b\nC: c\nZ: z", "a\nb c", true),
    ("--check-prefix=A", "C: a", "a", false),
    ("--check-prefix=A --allow-unused-prefixes", "C: a", "a", true),
    ("--match-full-lines", "C: a b", " a b \n", true),
    ("--match-full-lines", "C: a", "a b\n", false),
    ("--strict-whitespace", "C: a b", "a  b", false),
    ("--enable-var-scope", "C: [[$X:a]]\nC-LABEL: f\nC: [[$X]]", "a f a", true),
    ("--enable-var-scope", "C: [[X:a]]\nC-LABEL: f\nC: [[X]]", "a f a", false),
];

fn listed_cases() -> Vec<Case> {
    let cases = CASES.iter().map(|&(options, checks, input, _)| Case {
        options: format!("--check-prefix=C {options}"),
        checks: checks.into(),
        input: input.into(),
    });
    cases.collect()
}

fn random_case(seed: u64) -> Case {
    let mut rng = Rng::with_seed(seed);
    let mut pick = |choices: &[&str], count: std::ops::Range<usize>| -> String {
        let count = rng.usize(count);
        (0..count)
            .filter_map(|_| rng.choice(choices).copied())
            .collect()
    };
    let mut checks = pick(&["CHECK: [[X:.]]\n", "CHECK-DAG: [[X:a|b|ab]]\n"], 1..2);
    for _ in 0..=seed % 4 {
        let suffixes = [
            "", "", "-NEXT", "-SAME", "-NOT", "-DAG", "-DAG", "-LABEL", "-COUNT-2",
        ];
        let pieces = [
            "a",
            "b",
            "a",
            "b",
            "1",
            "a b",
            "{{.*}}",
            "{{a|ab}}",
            "{{[^a]+}}",
            "{{$}}",
            "[[X]]",
            "[[X:[ab]+]]",
            "[[#]]",
        ];
        checks += &format!("CHECK{}: {}\n", pick(&suffixes, 1..2), pick(&pieces, 1..3));
        checks += &pick(&["", "", "", "", "", "", "", "CHECK-EMPTY:\n"], 1..2);
    }
    let options = ["", "", "", "--implicit-check-not=11", "--enable-var-scope"];
    Case {
        options: pick(&options, 1..2),
        checks,
        input: pick(&["a", "b", "a", "b", "1", " ", "\n"], 10..50),
    }
}

fn our_verdicts(cases: &[Case]) -> Result<Vec<bool>> {
    let folder = tempfile::tempdir()?;
    for (index, case) in cases.iter().enumerate() {
        let file = |extension| folder.path().join(format!("{index:06}.{extension}"));
        let run = format!("; RUN: FileCheck %s.checks {} < %s.input", case.options);
        fs::write(file("ll"), run)?;
        fs::write(file("ll.checks"), &case.checks)?;
        fs::write(file("ll.input"), &case.input)?;
    }
    let report = passmill().arg("test").arg(folder.path()).outcome()?.stderr;
    let verdicts = report
        .lines()
        .filter_map(|line| match line.split_once(' ') {
            Some(("PASS", _)) => Some(true),
            Some(("FAIL", _)) => Some(false),
            _ => None,
        });
    let verdicts: Vec<_> = verdicts.collect();
    assert_eq!(verdicts.len(), cases.len(), "{report}");
    Ok(verdicts)
}

fn llvm_verdict(llvm: Llvm, case: &Case) -> Result<bool> {
    let key = llvm.key("FileCheck", &[&case.options, &case.checks, &case.input])?;
    let verdict = key.get_or(|| {
        let checks = tempfile::NamedTempFile::new()?;
        fs::write(&checks, &case.checks)?;
        let mut command = llvm.tool("FileCheck")?;
        command
            .arg(checks.path())
            .args(case.options.split_whitespace());
        Ok(vec![
            command.outcome_with(&case.input)?.status.success().into(),
        ])
    })?;
    Ok(verdict == [1])
}

#[test]
fn each_feature_gives_the_listed_verdict() -> Result<()> {
    let verdicts = our_verdicts(&listed_cases())?;
    let wrong = CASES
        .iter()
        .zip(verdicts)
        .filter(|(case, ours)| case.3 != *ours);
    assert_eq!(Vec::from_iter(wrong), []);
    Ok(())
}

#[test]
fn llvm_agrees_on_listed_and_random_cases() -> Result<()> {
    let llvm = need!(Llvm::find(22));
    need!(llvm.path("FileCheck"));
    let mut cases = listed_cases();
    cases.extend((0..250).map(random_case));
    let verdicts = our_verdicts(&cases)?;
    let passed = verdicts.iter().filter(|&&passed| passed).count();
    assert!(
        passed > cases.len() / 10,
        "only {passed} cases pass, which tells little"
    );
    let mut differing = Vec::new();
    for (case, ours) in cases.iter().zip(verdicts) {
        if llvm_verdict(llvm, case)? != ours {
            differing.push(format!("we say {ours}: {case:?}"));
        }
    }
    assert!(differing.is_empty(), "{}", differing.join("\n"));
    Ok(())
}
