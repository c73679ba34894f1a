//! Python's values as the library's, with errors that name the argument.

use std::fmt::Display;

use numpy::{PyArray1, PyArrayMethods, PyUntypedArray};
use occupancy::{Arithmetic, BigUint, MAX_LINES, Sum};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyTuple};

use crate::error::exception;

/// Any Python object.
pub type Value<'py> = Bound<'py, PyAny>;

/// From here up a float may be another integer, rounded: `1e18 + 9 == 1e18`.
const FIRST_INEXACT_FLOAT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// A non-negative integer of any size. A whole float will do, as sums of tables often are.
fn natural(value: &Value, name: &dyn Display) -> PyResult<BigUint> {
    let refuse = |must: &str| Err(PyValueError::new_err(format!("{name} must {must}")));
    if value.hasattr("__index__")? {
        return match value.lt(0)? {
            true => refuse("not be negative"),
            false => value.extract(),
        };
    }
    let Ok(float) = value.extract::<f64>() else {
        return Err(wrong_type(value, name, "an integer"));
    };
    if float.fract() != 0.0 || !value.eq(float)? {
        refuse(&format!("be a whole number, not {value}"))
    } else if float < 0.0 {
        refuse("not be negative")
    } else if float >= FIRST_INEXACT_FLOAT {
        refuse(&format!(
            "be an int: the float {value} may have been rounded"
        ))
    } else {
        Ok((float as u64).into())
    }
}

/// An integer from 0 to 2^64 − 1.
pub fn word(value: &Value, name: &dyn Display) -> PyResult<u64> {
    value.extract().or_else(|_| {
        u64::try_from(natural(value, name)?)
            .map_err(|_| PyValueError::new_err(format!("{name} must be below 2**64")))
    })
}

/// A number from 0 up, or infinity.
pub fn amount(value: &Value, name: &str, unit: &str) -> PyResult<f64> {
    match value.extract::<f64>() {
        Ok(amount) if amount >= 0.0 => Ok(amount),
        Ok(_) => Err(PyValueError::new_err(format!(
            "{name} must be at least 0, not {value}"
        ))),
        Err(_) => Err(wrong_type(value, &name, &format!("a number of {unit}"))),
    }
}

/// Exact, unless there is a modulus.
pub fn arithmetic(modulus: Option<&Value>) -> PyResult<Arithmetic> {
    let Some(modulus) = modulus else {
        return Ok(Arithmetic::EXACT);
    };
    match modulus.extract::<u64>() {
        Ok(word) => Arithmetic::modulo(word),
        Err(_) => Arithmetic::modulo(natural(modulus, &"modulus")?),
    }
    .map_err(exception)
}

/// The sums of one side. It stops just past the limit, so that an endless iterator is refused.
pub fn sums(lines: &Value, side: &str) -> PyResult<Vec<Sum>> {
    let most = MAX_LINES as usize + 1;
    if let Ok(array) = lines.cast_exact::<PyArray1<i64>>()
        && let Ok(words) = array.try_readonly()?.as_slice()
        && words.iter().all(|&word| word >= 0)
    {
        let sums = words.iter().map(|&word| Sum::exactly(word as u64));
        return Ok(sums.take(most).collect());
    }
    (lines.try_iter()?.take(most).enumerate())
        .map(|(index, line)| sum(&line?, &format_args!("{side}[{index}]")))
        .collect()
}

/// An integer, or a pair `(low, high)` whose `high` may be `None` or infinity.
fn sum(value: &Value, name: &dyn Display) -> PyResult<Sum> {
    let is_pair = !value.is_instance_of::<PyInt>()
        && (value.is_instance_of::<PyTuple>()
            || value.is_instance_of::<PyList>()
            || value.is_instance_of::<PyUntypedArray>());
    if !is_pair {
        return word(value, name).map(Sum::exactly);
    }
    if value.len().ok() != Some(2) {
        return Err(PyValueError::new_err(format!(
            "{name} must be a sum or a pair (low, high); occupancy.margins gives a table's sums"
        )));
    }
    let (low, high) = (word(&value.get_item(0)?, name)?, value.get_item(1)?);
    match high.is_none() || high.extract().ok() == Some(f64::INFINITY) {
        true => Ok(Sum::at_least(low)),
        false => Ok(Sum::between(low, word(&high, name)?)),
    }
}

fn wrong_type(value: &Value, name: &dyn Display, wanted: &str) -> PyErr {
    match value.get_type().name() {
        Ok(found) => PyTypeError::new_err(format!("{name} must be {wanted}, not {found}")),
        Err(error) => error,
    }
}
