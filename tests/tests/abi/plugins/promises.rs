//! Passes that ask for, remove and add attributes by one spelling, with only what the first
//! release's SDK has.

use passmill_api::prelude::*;
use serde::Deserialize;

const KEYWORDS: &str = "readnone readonly writeonly argmemonly inaccessiblememonly \
    inaccessiblemem_or_argmemonly nocapture nounwind null_pointer_is_valid";

/// The attributes of the function `f` or of its first parameter.
fn attributes(module: Module, parameter: bool) -> Attributes {
    let function = module.function("f").unwrap();
    match parameter {
        true => function.arguments()[0].attributes(),
        false => function.attributes(),
    }
}

/// Prints the answers about `f`.
#[derive(Deserialize)]
struct Ask {}

impl Pass for Ask {
    const NAME: &str = "ask";
    const SUMMARY: &str = "Prints what is promised";
}

impl ModulePass for Ask {
    fn run(&self, module: Module) -> Result {
        for attributes in [false, true].map(|parameter| attributes(module, parameter)) {
            let keywords = KEYWORDS
                .split(' ')
                .filter(|keyword| attributes.has(keyword));
            let values = [
                attributes.get("memory"),
                attributes.get("captures"),
                attributes.get("sret"),
                attributes.get_string("denormal-fp-math"),
            ];
            let values = values
                .into_iter()
                .flatten()
                .map(|it| format!("{}={}", it.name(), it.value().unwrap_or_default()));
            let answers: Vec<_> = keywords.map(str::to_owned).chain(values).collect();
            report::print(format!("[{}]\n", answers.join(" ")));
        }
        Ok(())
    }
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Edit {
    parameter: bool,
    remove: Option<String>,
    /// A keyword to remove by finding, filtering and setting.
    filter: Option<String>,
    add: Option<String>,
    arguments: Option<String>,
}

impl Pass for Edit {
    const NAME: &str = "edit";
    const SUMMARY: &str = "Removes or adds an attribute";
}

impl ModulePass for Edit {
    fn run(&self, module: Module) -> Result {
        let attributes = attributes(module, self.parameter);
        if let Some(keyword) = &self.remove {
            attributes.remove(keyword);
        }
        if let Some(keyword) = &self.filter {
            let unwanted = attributes.get(keyword);
            attributes.retain(|attribute| Some(attribute) != unwanted);
        }
        if let Some(keyword) = &self.add {
            attributes.add(Attribute::with_arguments(
                keyword,
                self.arguments.as_deref().unwrap_or_default(),
            ));
        }
        Ok(())
    }
}

export_plugin!(module Ask, module Edit);
