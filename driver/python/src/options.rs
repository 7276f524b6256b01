//! From keyword arguments to the options of a call.

use passmill::{Format, Options};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;

/// An argument that is `None` keeps its default.
pub(crate) fn read(arguments: &Bound<'_, PyDict>) -> PyResult<Options> {
    let mut given = arguments.iter().filter(|(_, value)| !value.is_none());
    given.try_fold(Options::new(), |options, (key, value)| {
        let key: PyBackedStr = key.extract()?;
        add(options, &key, &value).map_err(|error| {
            let py = value.py();
            PyErr::from_type(error.get_type(py), format!("`{key}`: {}", error.value(py)))
        })
    })
}

fn add(options: Options, key: &str, value: &Bound<'_, PyAny>) -> PyResult<Options> {
    let text = || value.extract::<String>();
    let texts = || value.extract::<Vec<String>>().map(Vec::into_iter);
    Ok(match key {
        "pipeline" => options.pipeline(text()?),
        "passes" => options.passes(texts()?),
        "set" => texts()?.fold(options, Options::set),
        "functions" => texts()?.fold(options, Options::functions),
        "llvm" => options.llvm(value.extract()?),
        "translate_to" => options.translate_to(value.extract()?),
        "data_layout" => options.data_layout(text()?),
        "whole_program" => options.whole_program(value.extract()?),
        "format" => options.format(match text()?.as_str() {
            "text" => Format::Text,
            "bitcode" => Format::Bitcode,
            _ => return Err(PyValueError::new_err("expected 'text' or 'bitcode'")),
        }),
        "remarks" => options.remarks(value.extract()?),
        "only_needed" => options.only_needed(value.extract()?),
        _ => return Err(PyTypeError::new_err("there is no such option")),
    })
}
