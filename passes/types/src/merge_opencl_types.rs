//! `merge-opencl-types`: one struct for each of OpenCL's handle types.

use passmill_api::prelude::*;
use passmill_api::{TypeFlags, transform};

#[derive(serde::Deserialize)]
pub(crate) struct MergeOpenClTypes {}

impl Pass for MergeOpenClTypes {
    const NAME: &str = "merge-opencl-types";
    const SUMMARY: &str = "Merges duplicates such as %opencl.event_t.3 into %opencl.event_t";
    const DESCRIPTION: &str = "\
A front end or a linker that creates %opencl.event_t twice leaves %opencl.event_t.3, which a back \
end that matches the name then misses. This pass replaces every bodiless opencl.X.N by opencl.X, \
wherever a type is stored, and drops the casts that become idle. A struct with a body is left alone.";
    // A type is one thing in all functions.
    const REQUIRED: bool = true;
}

impl ModulePass for MergeOpenClTypes {
    fn run(&self, module: Module) -> Result {
        let mut merges = Vec::new();
        for duplicate in module.types().into_iter().filter(|&ty| is_bodiless(ty)) {
            let name = duplicate.name().unwrap_or_default();
            let stem = without_numbers(&name);
            if !stem.starts_with(b"opencl.") || stem.len() == name.len() {
                continue;
            }
            if !transform::may_rewrite(module) {
                break;
            }
            let original = Type::named_structure(stem, None);
            let stem = Text::from(stem);
            if is_bodiless(original) {
                report::applied(module, format_args!("`%{name}` is now `%{stem}`"));
                merges.push((duplicate, original));
            } else {
                report::missed(
                    module,
                    format_args!("left `%{name}`, because `%{stem}` has a body"),
                );
            }
        }
        if !merges.is_empty() {
            report::count("types merged", merges.len() as u64);
            transform::map_types(module, merges.iter().copied());
            Type::erase_all(merges.into_iter().map(|(duplicate, _)| duplicate));
        }
        Ok(())
    }
}

fn is_bodiless(ty: Type) -> bool {
    ty.kind() == TypeKind::STRUCT && ty.flags().contains(TypeFlags::OPAQUE)
}

/// A struct's name without the `.N` that each clash of names has added.
fn without_numbers(mut name: &[u8]) -> &[u8] {
    loop {
        let digits = name
            .iter()
            .rev()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        match name[..name.len() - digits].strip_suffix(b".") {
            Some(stem) if digits > 0 => name = stem,
            _ => return name,
        }
    }
}
