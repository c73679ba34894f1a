//! From a path to text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;
use occupancy::units::Bytes;

use crate::failure::{Failure, Result, refuse};

/// Room for a grid of 5,000 × 5,000. It also keeps every offset and index within 32 bits.
const MAX_BYTES: u64 = 64_000_000;

/// The first bytes of formats that people may take for tables that we read.
const FOREIGN_FORMATS: [(&[u8], &str); 8] = [
    (b"PK\x03\x04", "an xlsx or ods workbook, or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an xls workbook"),
    (b"%%MatrixMarket", "a Matrix Market file"),
    (b"\x1f\x8b", "a gzip archive or an R data file"),
    (b"\x93NUMPY", "a NumPy npy file"),
    (b"\x89HDF", "an HDF5 file"),
    (b"PAR1\x15", "a Parquet file"),
    (b"%PDF-", "a PDF document"),
];

pub fn name(path: &Path) -> String {
    match path == Path::new("-") {
        true => "stdin".into(),
        false => path.display().to_string(),
    }
}

/// The file's text, with every line ending as `\n`.
pub fn read(path: &Path, encoding: &'static Encoding) -> Result<String> {
    let bytes = read_bytes(path).map_err(|error| Failure::BadInput(error.to_string()))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Failure::OverLimit(format!(
            "files are read up to {}; give the sums with --rows and --cols instead",
            Bytes(MAX_BYTES as f64)
        )));
    }
    let (text, encoding, malformed) = encoding.decode(&bytes);
    for (start, format) in FOREIGN_FORMATS {
        if bytes.starts_with(start) || text.as_bytes().starts_with(start) {
            refuse!("this is {format}, which is not read; save the table as CSV");
        }
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(at) = text.find(|c| c == '\0' || malformed && c == char::REPLACEMENT_CHARACTER) {
        refuse!(
            "line {} is not {} text; save the file as UTF-8, or name its encoding, as in \
             --encoding windows-1252",
            text[..at].matches('\n').count() + 1,
            encoding.name()
        );
    }
    Ok(text)
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let input: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path)?),
    };
    let mut bytes = Vec::new();
    input.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
