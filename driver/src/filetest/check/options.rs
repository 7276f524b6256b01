//! FileCheck's command line.

use std::path::PathBuf;

use bstr::ByteSlice;
use clap::Parser;

/// The options that we share with LLVM's FileCheck, which gives them their meaning.
#[derive(Parser)]
#[command(name = "FileCheck", disable_help_flag = true)]
pub(crate) struct Options {
    pub(crate) file: PathBuf,
    #[arg(long, alias = "check-prefixes", value_delimiter = ',', value_parser = prefix)]
    pub(super) check_prefix: Vec<String>,
    #[arg(long, allow_hyphen_values = true)]
    pub(super) implicit_check_not: Vec<String>,
    #[arg(short = 'D', value_parser = definition)]
    pub(super) definitions: Vec<(String, String)>,
    #[arg(long)]
    pub(super) allow_empty: bool,
    #[arg(long)]
    pub(super) allow_unused_prefixes: bool,
    #[arg(long)]
    pub(super) enable_var_scope: bool,
    #[arg(long)]
    pub(super) match_full_lines: bool,
    #[arg(long)]
    pub(super) strict_whitespace: bool,
}

impl Options {
    /// Reads `FileCheck` and its arguments. As in LLVM, a long option may have one dash.
    pub(crate) fn parse(words: &[String]) -> Result<Self, String> {
        let words = words.iter().map(|word| match word.as_bytes() {
            [b'-', b'a'..=b'z', ..] => format!("-{word}"),
            _ => word.clone(),
        });
        Self::try_parse_from(words).map_err(|error| {
            let text = error.to_string();
            let cause = text.split("\n\n").next().unwrap_or_default();
            format!("FileCheck: {}", cause.trim_start_matches("error: "))
        })
    }

    /// The prefixes whose directives count.
    pub(crate) fn prefixes(&self) -> Vec<&str> {
        if self.check_prefix.is_empty() {
            return vec!["CHECK"];
        }
        self.check_prefix.iter().map(String::as_str).collect()
    }

    /// The text as it is compared: with plain line ends, and one space for any run of blanks.
    pub(super) fn canonical(&self, text: &[u8]) -> Vec<u8> {
        let mut text = text.replace("\r\n", "\n");
        if !self.strict_whitespace {
            text = text.replace("\t", " ");
            text.dedup_by(|a, b| (*a, *b) == (b' ', b' '));
        }
        text
    }
}

/// Whether a byte may be part of a prefix.
pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

fn prefix(text: &str) -> Result<String, &'static str> {
    match text {
        "RUN" | "COM" => Err("it marks comments"),
        _ if !text.is_empty() && text.bytes().all(is_word_byte) => Ok(text.to_owned()),
        _ => Err("a prefix is made of letters, digits, `-` and `_`"),
    }
}

fn definition(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.starts_with('#') => Ok((name.into(), value.into())),
        _ => Err("expected NAME=TEXT"),
    }
}
