use serde_json::json;

use super::*;

const EVERY_KEY: &str = include_str!("every-key.toml");

fn parse(text: &str) -> Result<Config> {
    let (path, text) = ("dir/p.toml".into(), text.into());
    Config::parse(Some(&ConfigFile { path, text }))
}

fn check_every_key(text: &str) {
    let config = parse(text).unwrap();
    let dirs: Vec<_> = config.plugin_dirs.iter().map(|dir| &dir.path).collect();
    assert_eq!(dirs, ["dir/plugins", "/opt/acme"].map(Path::new));
    assert_eq!((config.llvm, config.whole_program), (Some(16), Some(false)));
    assert_eq!(config.data_layout.unwrap().text, "e-i64:64");
    assert_eq!(config.bridge.pipeline.as_deref(), Some("cleanup"));
    assert_eq!(Vec::from_iter(config.bridge.positions()), [Position::Start]);
    assert_eq!(config.bridge.pipeline_at(Position::Start), Some("cleanup"));
    assert_eq!(
        config.plugins[0].library.path,
        Path::new("dir/vendor/libacme.so")
    );
    assert!(
        config.plugins[0]
            .sha256
            .as_ref()
            .unwrap()
            .starts_with("e3b0c442")
    );
    assert_eq!(config.plugins[1].sha256, None);
    let (pass, options) = &config.pass_options[0];
    assert_eq!(pass.text, "generic-cast-to-ptr");
    assert_eq!(
        json!(options.to_json()),
        json!({"no-local-to-generic": true})
    );

    let [default, cleanup, long] = &config.pipelines[..] else {
        panic!("three pipelines")
    };
    let [casts, scev, nested] = &default.steps[..] else {
        panic!("three steps")
    };
    let matches = |patterns: &Option<Patterns>, name: &str| {
        patterns.as_ref().unwrap().matches(name.as_bytes())
    };
    assert!(
        matches(&casts.conditions.triple, "spir64") && !matches(&casts.conditions.triple, "nvptx")
    );
    assert!(
        matches(&scev.conditions.functions, "hot_a")
            && !matches(&scev.conditions.functions, "hot_a.cold")
    );
    assert!(
        matches!(&scev.action, Action::Pass { options, .. } if options.to_json()["addressing"] == "base")
    );
    assert!(matches!(nested.action, Action::Pipeline { index: 1, .. }));
    assert!(
        matches(&nested.conditions.triple, "aarch64-linux")
            && matches(&nested.conditions.functions, "main")
    );
    assert_eq!(
        [nested, &cleanup.steps[0], &long.steps[0]].map(|step| step.conditions.repeat),
        [4, 1, 2]
    );
}

#[test]
fn every_key_of_the_first_release_keeps_its_meaning() {
    check_every_key(EVERY_KEY);
}

#[test]
fn every_key_of_the_second_release_keeps_its_meaning() {
    let config = parse(include_str!("every-key-2.toml")).unwrap();
    assert_eq!(config.translate_to, Some(7));
    let version = config.plugins[0].version.as_ref().unwrap();
    assert!(version.check_plugin("acme", "1.3.0").is_ok());
    assert!(version.check_plugin("acme", "2.0.0").is_err());
    assert_eq!(config.pass_options[0].0.text, "acme/lower");
    let fits = |step: &Step| {
        let range = step.conditions.llvm.as_ref().unwrap();
        [13..=14, 13..=16, 16..=16].map(|versions| range.fit(versions))
    };
    let steps = &config.pipelines[0].steps;
    assert_eq!(fits(&steps[0]), [Fit::All, Fit::Some, Fit::None]);
    assert_eq!(fits(&steps[1]), [Fit::None, Fit::Some, Fit::All]);
    assert!(steps[0].conditions.keeps_meaning && !steps[1].conditions.keeps_meaning);
    let at = [Position::Start, Position::End, Position::Link];
    let names = at.map(|position| config.bridge.pipeline_at(position));
    assert_eq!(names, ["early", "default", "early"].map(Some));
    let action = &config.pipelines[1].steps[0].action;
    assert!(matches!(action, Action::Opt(passes) if passes.text == "sroa,gvn<no-pre>"));
}

#[test]
fn a_file_saved_on_windows_means_the_same() {
    check_every_key(&format!(
        "\u{feff}{}",
        EVERY_KEY.trim_end().replace('\n', "\r\n")
    ));
}

#[test]
fn faults_have_a_place_and_advice() {
    let step = |step: &str| format!("[pipeline.a]\npasses = [{step}]");
    let cases = [
        ("llvm = ".to_owned(), "1:8: error: ", ""),
        (
            "\u{feff}plugin-dir = []".into(),
            "1:1: error: unknown key `plugin-dir`",
            "`plugin-dirs`?",
        ),
        (
            "\r\nllvm = '16'".into(),
            "2:8: error: expected an integer from ",
            "to 99, found a string",
        ),
        (
            "llvm = 3".into(),
            "1:8: error: expected an integer from ",
            "to 99, found 3",
        ),
        ("llvm = 99999999999999999999".into(), "1:8: error: ", "64"),
        (
            "whole-program = 1".into(),
            "1:17: error: expected `true` or `false`",
            "",
        ),
        (
            "[plugin]\npath = 'a'".into(),
            "1:1: error: expected an array, found a table",
            "",
        ),
        (
            "[[plugin]]".into(),
            "1:1: error: a plugin needs a `path`",
            "",
        ),
        (
            "[[plugin]]\npath = 'a'\nsha256 = 'ab'".into(),
            "3:10: error: expected the 64",
            "",
        ),
        (
            "[bridge]\nposition = 'ned'".into(),
            "2:12: error: unknown position",
            "`end`?",
        ),
        (
            step("") + "\n[bridge]\npipeline = 'b'",
            "4:12: error: unknown pipeline `b`",
            "`a`?",
        ),
        (
            step("") + "\n[bridge]\nlink = 'a'\nposition = 'end'",
            "5:12: error: `position` cannot go with",
            "",
        ),
        (
            step("") + "\n[bridge]\nlink = 'b'",
            "4:8: error: unknown pipeline `b`",
            "`a`?",
        ),
        (
            step("{ opt = ' ' }"),
            "2:19: error: expected passes of LLVM",
            "",
        ),
        (
            step("{ opt = 'gvn', functions = 'f' }"),
            "2:38: error: `opt` runs on the whole",
            "",
        ),
        (
            "telepathy = true\npassmill-version = '99.1'".into(),
            "2:20: error: this file needs passmill >=99.1, and this is passmill ",
            "",
        ),
        (
            "passmill-version = 0.1".into(),
            "1:20: error: expected a requirement such as",
            "found a float",
        ),
        (
            "[[plugin]]\npath = 'a'\nversion = 'new'".into(),
            "3:11: error: expected a requirement such as",
            "",
        ),
        (
            step("{ pass = 'x', llvm = '13-16' }"),
            "2:32: error: expected a major version of LLVM, or a range such as",
            "",
        ),
        (
            step("{ pass = 'x', llvm = '>=15.1' }"),
            "2:32: error: only major versions",
            "",
        ),
        (
            step("{ pass = 'x', llvm = '>16, <14' }"),
            "2:32: error: no LLVM from ",
            "",
        ),
        ("pass.a = 1".into(), "1:10: error: expected a table", ""),
        (
            "[pipeline.a]".into(),
            "1:11: error: pipeline `a` needs `passes`",
            "",
        ),
        (step("1"), "2:11: error: expected the name of a pass", ""),
        (step("{}"), "2:11: error: a step needs exactly one", ""),
        (
            step("{ pas = 'x' }"),
            "2:13: error: unknown key `pas`",
            "`pass`?",
        ),
        (
            step("{ pass = 'x', repeat = 0 }"),
            "2:34: error: expected an integer from 1",
            "",
        ),
        (
            step("{ pass = 'x', triple = '[' }"),
            "2:34: error: bad pattern",
            "",
        ),
        (
            step("{ pipeline = 'a', options = {} }"),
            "2:39: error: `options` belong",
            "",
        ),
        (
            step("{ pipeline = 'a' }"),
            "2:24: error: pipelines form a cycle: a -> a",
            "",
        ),
        (
            step("{ pipeline = 'b' }") + "\n[pipeline.b]\npasses = [{ pipeline = 'a' }]",
            "4:24: error: pipelines form a cycle: a -> b -> a",
            "",
        ),
    ];
    for (text, start, advice) in cases {
        let message = parse(&text).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("dir/p.toml:{start}")) && message.contains(advice),
            "{message}"
        );
    }
}

#[test]
fn nesting_is_limited_in_any_order_of_definition() {
    let chain = |length: usize, backwards: bool| {
        let link = |n| {
            format!(
                "pipeline.p{n}.passes = [{{ pipeline = 'p{0}' }}, {{ pipeline = 'p{0}' }}]\n",
                n + 1
            )
        };
        let mut lines: Vec<_> = (1..length).map(link).collect();
        lines.push(format!("pipeline.p{length}.passes = []\n"));
        if backwards {
            lines.reverse();
        }
        parse(&lines.concat())
    };
    for backwards in [false, true] {
        assert!(chain(64, backwards).is_ok());
        assert!(
            chain(65, backwards)
                .unwrap_err()
                .to_string()
                .contains("nest more than 64 deep")
        );
    }
}
