//! Comparing two printings by `opt`, apart from idle bitcasts, the numbers of values and attribute
//! groups, and the order of declarations.
//!
//! This works on text and shares no code with passmill, so that it is a second opinion.

use std::collections::HashMap;

/// The words, strings and punctuation of a line, up to its comment.
pub(super) fn tokens(line: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || "%@!#$._-\\".contains(character);
    let (mut tokens, mut rest) = (Vec::new(), line.trim_start());
    while let Some(first) = rest.chars().next().filter(|&first| first != ';') {
        let mut len = rest
            .find(|character| !is_word(character))
            .unwrap_or(rest.len());
        if let Some(string) = rest[len..].strip_prefix('"') {
            len += string.find('"').map_or(string.len() + 1, |end| end + 2);
        }
        let (token, tail) = rest.split_at(len.max(first.len_utf8()));
        tokens.push(token);
        rest = tail.trim_start();
    }
    tokens
}

/// The first line that differs, if one does.
pub(super) fn first_difference(expected: &str, actual: &str) -> Option<String> {
    let (expected, actual) = (canonical(expected), canonical(actual));
    let show = |line: Option<&Line<'_>>| {
        let words = line.into_iter().flatten().map(|token| token.text);
        words
            .collect::<Vec<_>>()
            .join(" ")
            .chars()
            .take(200)
            .collect::<String>()
    };
    let position =
        (0..expected.len().max(actual.len())).find(|&at| expected.get(at) != actual.get(at))?;
    Some(format!(
        "expected `{}`, got `{}`",
        show(expected.get(position)),
        show(actual.get(position))
    ))
}

type Line<'a> = Vec<Token<'a>>;

#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    /// For a numbered value or node, how many come before it.
    rank: Option<usize>,
    /// `%0` can be both a type and a value, and is right if it agrees as either.
    may_be_type: bool,
}

impl PartialEq for Token<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.rank, other.rank) {
            (Some(rank), Some(other)) if rank == other => true,
            (None, None) => self.text == other.text,
            _ => self.may_be_type && self.text == other.text,
        }
    }
}

fn is_numbered(token: &str, sigil: char) -> bool {
    token
        .strip_prefix(sigil)
        .is_some_and(|digits| digits.parse::<u32>().is_ok())
}

fn canonical(ir: &str) -> Vec<Line<'_>> {
    let lines: Vec<Vec<&str>> = ir
        .lines()
        .map(tokens)
        .filter(|line| !line.is_empty())
        .collect();
    let (mut groups, mut nodes, mut types) = (HashMap::new(), HashMap::new(), Vec::new());
    let (mut declarations, mut rest) = (Vec::new(), Vec::new());
    for line in &lines {
        match line[..] {
            ["attributes", group, "=", ..] => drop(groups.insert(group, &line[3..])),
            [node, "=", ..] if is_numbered(node, '!') => drop(nodes.insert(node, &line[2..])),
            ["declare", ..] => declarations.push(&line[..]),
            _ => rest.push(&line[..]),
        }
        if let [name, "=", "type", ..] = line[..] {
            types.push(name);
        }
    }
    declarations.sort_by_key(|line| line.iter().find(|token| token.starts_with('@')));
    rest.extend(declarations);

    let plain = |&text| Token {
        text,
        rank: None,
        may_be_type: types.contains(&text),
    };
    let expand = |text: &&'_ str| groups.get(text).copied();
    let mut result: Vec<Line<'_>> = Vec::new();
    let mut function_start = 0;
    for line in rest {
        if line[0] == "define" {
            function_start = result.len();
        }
        let words = line
            .iter()
            .flat_map(|word| expand(word).unwrap_or(std::slice::from_ref(word)));
        result.push(words.map(plain).collect());
        if line == ["}"] {
            let body = without_idle_bitcasts(result.split_off(function_start));
            result.extend(with_values_ranked(body));
        }
    }
    // A bitcast may be the only user of a node, so nodes are listed as they are reached.
    let (mut ranks, mut position) = (HashMap::new(), 0);
    while position < result.len() {
        let mut reached = Vec::new();
        for token in result[position]
            .iter_mut()
            .filter(|token| nodes.contains_key(token.text))
        {
            let next = ranks.len();
            token.rank = Some(*ranks.entry(token.text).or_insert_with(|| {
                reached.push(nodes[token.text].iter().map(plain).collect());
                next
            }));
        }
        result.extend(reached);
        position += 1;
    }
    result
}

/// The name that `line` defines and its operand, if it is `%x = bitcast T v to T`.
fn idle_bitcast<'l, 'a>(line: &'l Line<'a>) -> Option<(&'a str, &'l [Token<'a>])> {
    let words: Vec<&str> = line.iter().map(|token| token.text).collect();
    let [name, "=", "bitcast", ..] = words[..] else {
        return None;
    };
    let to = words.iter().rposition(|&word| word == "to")?;
    let attachments = words[to..]
        .windows(2)
        .position(|pair| pair[0] == "," && pair[1].starts_with('!'));
    let ty = &words[to + 1..attachments.map_or(words.len(), |offset| to + offset)];
    let operand = words[3..to].strip_prefix(ty)?;
    (operand.first() != Some(&"addrspace")).then(|| (name, &line[to - operand.len()..to]))
}

fn without_idle_bitcasts(body: Vec<Line<'_>>) -> Vec<Line<'_>> {
    let sources: HashMap<_, _> = body.iter().filter_map(idle_bitcast).collect();
    let mut kept: Vec<Line<'_>> = Vec::new();
    for line in body.iter().filter(|line| idle_bitcast(line).is_none()) {
        let replaced = line.iter().flat_map(|token| {
            let mut value = std::slice::from_ref(token);
            // The bound ends a cycle, which unreachable code may have.
            for _ in 0..sources.len() {
                let Some(&source) = sources.get(value[0].text) else {
                    break;
                };
                value = source;
            }
            value
        });
        kept.push(replaced.copied().collect());
    }
    kept
}

fn with_values_ranked(mut body: Vec<Line<'_>>) -> Vec<Line<'_>> {
    let mut ranks = HashMap::new();
    for line in &mut body {
        let is_label = line.len() == 2 && line[1].text == ":";
        for token in line {
            let number = token
                .text
                .strip_prefix('%')
                .or(is_label.then_some(token.text));
            if let Some(number) = number.and_then(|digits| digits.parse::<u32>().ok()) {
                let next = ranks.len();
                token.rank = Some(*ranks.entry(number).or_insert(next));
            }
        }
    }
    body
}

#[cfg(test)]
mod tests {
    use super::first_difference;

    #[test]
    fn only_what_is_set_aside_may_differ() {
        let expected = "declare void @b() #1
            declare void @a()
            define ptr @f(ptr %0) {
              %2 = bitcast ptr %0 to ptr, !x !0
              %3 = load ptr, ptr %2, !x !1 ; a comment
              ret ptr %3
            }
            attributes #1 = { cold }
            !0 = !{}
            !1 = !{i32 1}";
        let actual = "define ptr @f(ptr %0) {
              %2 = load ptr, ptr %0, !x !0
              ret ptr %2
            }
            declare void @a()
            declare void @b() #0
            attributes #0 = { cold }
            !0 = !{i32 1}";
        assert_eq!(first_difference(expected, actual), None);
        for (old, new) in [
            ("ret ptr %2", "ret ptr %0"),
            ("cold", "hot"),
            ("i32 1", "i32 2"),
            ("@a", "@c"),
        ] {
            assert!(
                first_difference(expected, &actual.replace(old, new)).is_some(),
                "{new}"
            );
        }
    }
}
