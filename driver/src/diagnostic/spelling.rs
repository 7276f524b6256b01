//! Advice on a misspelt name.

/// Up to this many valid names are listed.
const LISTED: usize = 12;

/// Names the valid name that is nearest to `name`, and lists the others if it is not close.
pub(crate) fn suggest<S: AsRef<str>>(name: &str, valid: impl IntoIterator<Item = S>) -> String {
    let valid: Vec<S> = valid.into_iter().collect();
    let valid: Vec<&str> = valid.iter().map(S::as_ref).collect();
    // The distance takes quadratic time, and no valid name is this long.
    let name: String = name.chars().take(100).collect::<String>().to_lowercase();
    let distance = |candidate: &str| match candidate.contains(&name) || name.contains(candidate) {
        true => strsim::osa_distance(&name, candidate).min(2),
        false => strsim::osa_distance(&name, candidate),
    };
    let Some(nearest) = valid.iter().min_by_key(|candidate| distance(candidate)) else {
        return "there are none".to_owned();
    };
    let is_close = distance(nearest) <= (name.len() / 3).max(2);
    if is_close || valid.len() > LISTED {
        format!("did you mean `{nearest}`?")
    } else {
        format!("expected one of `{}`", valid.join("`, `"))
    }
}

#[cfg(test)]
mod tests {
    use super::suggest;

    #[test]
    fn names_a_close_one_and_lists_far_ones() {
        let keys = ["plugin-dirs", "llvm", "whole-program"];
        assert_eq!(
            suggest("whole_program", keys),
            "did you mean `whole-program`?"
        );
        assert_eq!(suggest("LLVM", keys), "did you mean `llvm`?");
        assert_eq!(suggest("dirs", keys), "did you mean `plugin-dirs`?");
        assert_eq!(
            suggest("threads", keys),
            "expected one of `plugin-dirs`, `llvm`, `whole-program`"
        );
    }
}
