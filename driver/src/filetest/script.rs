//! RUN lines, read into pipelines of commands.

use std::iter::Peekable;
use std::mem;
use std::ops::Range;
use std::str::Chars;

use bstr::ByteSlice;
use unicode_width::UnicodeWidthChar;

use super::Source;
use crate::diagnostic::Diagnostic;

/// One RUN line with its continuations.
pub(super) struct Pipeline {
    /// Where its first line is.
    pub(super) span: Range<usize>,
    pub(super) commands: Vec<Command>,
}

/// One stage of a pipeline.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Command {
    /// It began with `not`.
    pub(super) must_fail: bool,
    /// The program and its arguments. Never empty.
    pub(super) words: Vec<String>,
    /// `< FILE`
    pub(super) input: Option<String>,
    /// `> FILE`
    pub(super) output: Option<String>,
    /// `2>&1`
    pub(super) merges_messages: bool,
}

/// What `%s`, `%S` and `%t` stand for.
pub(super) struct Substitutions {
    pub(super) file: String,
    pub(super) folder: String,
    pub(super) scratch: String,
}

/// The pipelines of a test file, in order.
pub(super) fn parse(source: &Source, names: &Substitutions) -> Result<Vec<Pipeline>, Diagnostic> {
    let mut pipelines = Vec::new();
    let mut unfinished: Option<(Range<usize>, String)> = None;
    for line in source.lines() {
        let Some(text) = run_text(line.text) else {
            continue;
        };
        let (span, mut joined) = unfinished.take().unwrap_or((line.span, String::new()));
        joined += &text.to_str_lossy();
        if joined.ends_with('\\') {
            joined.pop();
            unfinished = Some((span, joined + " "));
            continue;
        }
        let commands = commands(&joined, names).map_err(|why| source.error(span.clone(), why))?;
        pipelines.push(Pipeline { span, commands });
    }
    match unfinished {
        Some((span, _)) => Err(source.error(span, "no RUN line follows the `\\`")),
        None => Ok(pipelines),
    }
}

/// The text after the semicolons of a line that is only a comment.
pub(super) fn comment_text(line: &[u8]) -> Option<&[u8]> {
    let comment = trim_start(line).strip_prefix(b";")?;
    let semicolons = comment.iter().take_while(|&&byte| byte == b';').count();
    Some(trim_start(&comment[semicolons..]).trim_ascii_end())
}

/// The command of a RUN line.
pub(super) fn run_text(line: &[u8]) -> Option<&[u8]> {
    Some(trim_start(comment_text(line)?.strip_prefix(b"RUN:")?))
}

/// Removes all that cannot be seen, such as a no-break space from a web page.
fn trim_start(text: &[u8]) -> &[u8] {
    text.trim_start_with(|c| c.is_whitespace() || c.width() == Some(0))
}

fn commands(line: &str, names: &Substitutions) -> Result<Vec<Command>, String> {
    let mut tokens = tokens(line)?.into_iter();
    let mut commands = Vec::new();
    let mut command = Command::default();
    while let Some(token) = tokens.next() {
        let mut file = || match tokens.next() {
            Some(Token::Word(word)) => names.apply(&word).map(Some),
            _ => Err("`<` and `>` need a file name".to_owned()),
        };
        match token {
            Token::Word(word) if word == "not" && command == Command::default() => {
                command.must_fail = true;
            }
            Token::Word(word) => command.words.push(names.apply(&word)?),
            Token::Input => command.input = file()?,
            Token::Output => command.output = file()?,
            Token::Merge => command.merges_messages = true,
            Token::Pipe => commands.push(mem::take(&mut command)),
        }
    }
    commands.push(command);
    if commands.iter().any(|command| command.words.is_empty()) {
        return Err("a command is missing".into());
    }
    Ok(commands)
}

enum Token {
    Word(String),
    Pipe,
    Input,
    Output,
    Merge,
}

fn tokens(line: &str) -> Result<Vec<Token>, String> {
    let mut tokens = Vec::new();
    let mut characters = line.chars().peekable();
    while let Some(&next) = characters.peek() {
        let ahead = |text: &str| characters.clone().take(text.len()).eq(text.chars());
        let (token, length) = match next {
            ' ' | '\t' => (None, 1),
            _ if ahead("2>&1") => (Some(Token::Merge), 4),
            _ if ["||", ">>", "<<", "1>", "2>", "&", ";", "`"]
                .into_iter()
                .any(ahead) =>
            {
                return Err("a RUN line has no shell: only `|`, `<`, `>` and `2>&1` work".into());
            }
            '|' => (Some(Token::Pipe), 1),
            '<' => (Some(Token::Input), 1),
            '>' => (Some(Token::Output), 1),
            _ => (Some(Token::Word(word(&mut characters)?)), 0),
        };
        characters.by_ref().take(length).for_each(drop);
        tokens.extend(token);
    }
    Ok(tokens)
}

fn word(characters: &mut Peekable<Chars>) -> Result<String, String> {
    let mut word = String::new();
    let mut quote = None;
    while let Some(next) = characters.next_if(|&c| quote.is_some() || !" \t|<>&;`".contains(c)) {
        match (next, quote) {
            ('\'' | '"', None) => quote = Some(next),
            _ if quote == Some(next) => quote = None,
            ('\\', None) => word.extend(characters.next()),
            ('\\', Some('"')) => {
                word.push(
                    characters
                        .next_if(|c| matches!(c, '"' | '\\'))
                        .unwrap_or(next),
                );
            }
            _ => word.push(next),
        }
    }
    match quote {
        Some(quote) => Err(format!("the quote {quote} is not closed")),
        None => Ok(word),
    }
}

impl Substitutions {
    /// Works on one word, so a path may hold spaces and quotes.
    fn apply(&self, word: &str) -> Result<String, String> {
        let mut result = String::new();
        let mut rest = word;
        while let Some((before, after)) = rest.split_once('%') {
            let letters = after.bytes().take_while(u8::is_ascii_alphabetic).count();
            let (value, length) = match &after[..letters] {
                "s" => (self.file.as_str(), 1),
                "S" => (self.folder.as_str(), 1),
                "t" => (self.scratch.as_str(), 1),
                "" if after.starts_with('%') => ("%", 1),
                // Kept free, so that a later release can add names without changing old tests.
                "" if after.starts_with('{') && !after.starts_with("{{") => {
                    return Err("`%{` is reserved; write `%%{` for the text".into());
                }
                _ => ("%", 0),
            };
            result.extend([before, value]);
            rest = &after[length..];
        }
        Ok(result + rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<Vec<Command>, String> {
        let names = Substitutions {
            file: "a b/%t.ll".into(),
            folder: "a b".into(),
            scratch: "tmp".into(),
        };
        commands(line, &names)
    }

    #[test]
    fn quotes_and_substitutions_make_single_words() {
        let commands = read(r#"x %s '%S|'/y "a\"\[" \; %t2 %sum %%s %{{.*}} not"#).unwrap();
        let words = [
            "x",
            "a b/%t.ll",
            "a b|/y",
            "a\"\\[",
            ";",
            "tmp2",
            "%sum",
            "%s",
            "%{{.*}}",
            "not",
        ];
        assert_eq!(commands[0].words, words);
    }

    #[test]
    fn operators_need_no_spaces() {
        let commands = read("not a<%t 2>&1|b>out").unwrap();
        assert!(commands[0].must_fail && commands[0].merges_messages);
        assert_eq!(commands[0].input.as_deref(), Some("tmp"));
        assert_eq!(commands[1].words, ["b"]);
        assert_eq!(commands[1].output.as_deref(), Some("out"));
    }

    #[test]
    fn what_only_a_shell_understands_is_refused() {
        for line in [
            "a && b", "a || b", "a; b", "a 2>x", "a >>x", "a |", "not", "a 'b", "a <", "a %{x}",
        ] {
            assert!(read(line).is_err(), "{line}");
        }
    }
}
