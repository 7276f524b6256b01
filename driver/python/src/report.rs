//! From reports to the classes of `passmill._values`, whose fields are in this order.

use passmill::{ErrorKind, Report};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyTuple};

const VALUES: &str = "passmill._values";

/// An `Output`.
pub(crate) fn output(py: Python<'_>, report: &Report) -> PyResult<Py<PyAny>> {
    static OUTPUT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let class = OUTPUT.import(py, VALUES, "Output")?;
    let output = class.call1((PyBytes::new(py, &report.output),))?;
    describe(output, report).map(Bound::unbind)
}

/// An `Error` or a `UsageError`.
pub(crate) fn exception(py: Python<'_>, error: &passmill::Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Usage => "UsageError",
        _ => "Error",
    };
    let make = || py.import(VALUES)?.call_method1(class, (error.to_string(),));
    let exception = make().and_then(|exception| describe(exception, error.report()));
    exception.map_or_else(|other| other, PyErr::from_value)
}

/// Gives `target` what was said. Its class has the attributes for what is empty.
fn describe<'py>(target: Bound<'py, PyAny>, report: &Report) -> PyResult<Bound<'py, PyAny>> {
    let diagnostics = report.diagnostics.iter().map(|it| {
        let (severity, text) = (it.severity.to_string(), it.to_string());
        (severity, &it.message, text, &it.file, it.line, it.column)
    });
    set(&target, "diagnostics", "Diagnostic", diagnostics)?;
    let remarks = report.remarks.iter().map(|it| {
        let kind = it.kind.to_string();
        (
            kind,
            &it.pass,
            &it.message,
            &it.function,
            &it.file,
            it.line,
            it.column,
            it.input_line,
        )
    });
    set(&target, "remarks", "Remark", remarks)?;
    let counters = report
        .counters
        .iter()
        .map(|it| (&it.pass, &it.name, it.value));
    set(&target, "counters", "Counter", counters)?;
    if !report.printed.is_empty() {
        target.setattr("printed", PyBytes::new(target.py(), &report.printed))?;
    }
    Ok(target)
}

/// Sets an `attribute` to a tuple with an instance of `class` for each of the `rows`.
fn set<'py>(
    target: &Bound<'py, PyAny>,
    attribute: &str,
    class: &str,
    rows: impl ExactSizeIterator<Item = impl pyo3::call::PyCallArgs<'py>>,
) -> PyResult<()> {
    if rows.len() == 0 {
        return Ok(());
    }
    let class = target.py().import(VALUES)?.getattr(class)?;
    let items = rows
        .map(|row| class.call1(row))
        .collect::<PyResult<Vec<_>>>()?;
    target.setattr(attribute, PyTuple::new(target.py(), items)?)
}
