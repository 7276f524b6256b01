//! `passmill._native`, on which `python/passmill` builds the module that users see.
#![cfg(feature = "module")]

mod options;
mod report;

use std::path::PathBuf;

use passmill::{Input, Mill, Report};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

/// The name of an input, and its bytes.
type Source = (String, PyBackedBytes);

fn input((name, bytes): &Source) -> Input<'_> {
    Input::named(name, bytes)
}

/// Every method gives up the interpreter's lock while it works.
#[pyclass(frozen, name = "Mill", module = "passmill._native")]
struct NativeMill(Mill);

#[pymethods]
impl NativeMill {
    #[new]
    fn new(
        py: Python<'_>,
        config: Option<PathBuf>,
        config_text: Option<String>,
        plugins: Vec<PathBuf>,
        threads: usize,
    ) -> PyResult<Self> {
        let mut builder = Mill::builder().threads(threads);
        builder = config.into_iter().fold(builder, |it, path| it.config(path));
        builder = config_text
            .into_iter()
            .fold(builder, |it, text| it.config_text(text));
        builder = plugins
            .into_iter()
            .fold(builder, |it, path| it.plugin(path));
        let built = py.detach(|| builder.build());
        built
            .map(Self)
            .map_err(|error| report::exception(py, &error))
    }

    fn run(&self, ir: Source, options: &Bound<'_, PyDict>) -> PyResult<Py<PyAny>> {
        call(options, |options| self.0.run(input(&ir), options))
    }

    fn verify(&self, ir: Source, options: &Bound<'_, PyDict>) -> PyResult<Py<PyAny>> {
        call(options, |options| self.0.verify(input(&ir), options))
    }

    fn translate(&self, ir: Source, to: u32, options: &Bound<'_, PyDict>) -> PyResult<Py<PyAny>> {
        call(options, |options| self.0.translate(input(&ir), to, options))
    }

    fn link(&self, all: Vec<Source>, options: &Bound<'_, PyDict>) -> PyResult<Py<PyAny>> {
        call(options, |options| {
            self.0.link(all.iter().map(input), options)
        })
    }
}

fn call(
    options: &Bound<'_, PyDict>,
    work: impl FnOnce(&passmill::Options) -> Result<Report, passmill::Error> + Send,
) -> PyResult<Py<PyAny>> {
    let (py, options) = (options.py(), options::read(options)?);
    match py.detach(|| work(&options)) {
        Ok(report) => report::output(py, &report),
        Err(error) => Err(report::exception(py, &error)),
    }
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<NativeMill>()
}
