//! The library's errors as Python's exceptions.

use occupancy::{Error, Limit};
use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

pyo3::import_exception!(occupancy._limits, LimitError);

/// `LimitError` for work that is too large, and `ValueError` for the rest, which is bad input.
pub fn exception(error: Error) -> PyErr {
    match error {
        Error::OverLimit { estimate, limit } => {
            let argument = match limit {
                Limit::Memory(_) => "max_memory",
                Limit::Time(_) => "max_time",
            };
            let message = format!("{error}; a higher {argument} lifts it");
            LimitError::new_err((message, (estimate.bytes, estimate.seconds)))
        }
        Error::TooLarge { .. } => LimitError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}
