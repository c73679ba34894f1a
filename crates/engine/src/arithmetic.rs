//! A choice of arithmetic made at run time.

use num_bigint::BigUint;

use crate::Error;

/// Exact, or modulo an integer of any size. A count in an `Arithmetic` picks the fastest ring for it.
///
/// ```
/// use occupancy::Arithmetic;
///
/// assert_eq!(Arithmetic::EXACT.modulus(), None);
/// assert!(Arithmetic::modulo(7u32).is_ok());
/// assert!(Arithmetic::modulo(0u32).is_err());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arithmetic {
    modulus: Option<BigUint>,
}

impl Arithmetic {
    /// The integers.
    pub const EXACT: Self = Self { modulus: None };

    /// The integers modulo `modulus`, which may be anything but 0.
    pub fn modulo(modulus: impl Into<BigUint>) -> Result<Self, Error> {
        let modulus = modulus.into();
        if modulus == BigUint::ZERO {
            return Err(Error::ZeroModulus);
        }
        Ok(Self {
            modulus: Some(modulus),
        })
    }

    /// The modulus, unless the arithmetic is exact.
    pub fn modulus(&self) -> Option<&BigUint> {
        self.modulus.as_ref()
    }
}
