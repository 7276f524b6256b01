//! The files in `files/` hold every construct, and come back as they are, in any layout.

use std::fs;

use crate::{lines, print, read, try_read};

fn files() -> Vec<String> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/text/files")).unwrap();
    let texts: Vec<_> = folder
        .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
        .collect();
    assert!(!texts.is_empty());
    texts
}

/// Requires that each file prints the same after `change`.
fn check_layout(change: impl Fn(&str) -> Vec<u8>) {
    for text in files() {
        assert_eq!(print(&read(change(&text))), print(&read(&text)));
    }
}

#[test]
fn files_come_back_line_for_line() {
    let code = |text: &str| -> Vec<String> {
        text.lines()
            .filter(|line| !line.is_empty() && !line.starts_with(';'))
            .map(str::to_owned)
            .collect()
    };
    for text in files() {
        let parsed = try_read(&text).unwrap();
        assert_eq!(parsed.warnings, []);
        assert_eq!(code(&print(&parsed.module)), code(&text));
    }
}

#[test]
fn windows_line_ends_and_a_byte_order_mark() {
    check_layout(|text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into());
}

#[test]
fn tabs_and_no_last_newline() {
    check_layout(|text| {
        text.replace("\n  ", "\n\t")
            .replace(" = ", "\t=\t")
            .trim_end()
            .into()
    });
}

#[test]
fn all_on_one_line() {
    check_layout(|text| lines(text).join(" ").into());
}

#[test]
fn nothing_indented_or_all_indented() {
    check_layout(|text| lines(text).join("\n").into());
    check_layout(|text| lines(text).join("\n ").into());
}

#[test]
fn a_line_for_each_list_item() {
    check_layout(|text| {
        text.replace(", !", ",\n!")
            .replace(", @", ",\n@")
            .replace(" }", "\n}")
            .into()
    });
}

#[test]
fn comments_that_look_like_code() {
    let comment: &[u8] = b" ; \" { \xFF\xFE\n/* \n}\n@x = global i8 0\ndefine \" */\n";
    check_layout(|text| {
        lines(text)
            .iter()
            .map(|line| line.as_bytes())
            .collect::<Vec<_>>()
            .join(comment)
    });
}

#[test]
fn strings_that_look_like_code() {
    let module =
        read(b"define void @f() {\n call void asm \"\n}\n@g = \xFF;\", \"\"()\n ret void\n}");
    assert!(print(&module).contains(r#"asm "\0A}\0A@g = \FF;", """#));
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_read_or_refused() {
    for text in files() {
        for len in (0..text.len()).step_by(7) {
            match try_read(&text[..len]) {
                Ok(parsed) => drop(read(print(&parsed.module))),
                Err(error) => assert!(error.offset + error.len <= len),
            }
        }
    }
}
