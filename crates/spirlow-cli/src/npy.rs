//! NumPy's `.npy` format: versions 1 to 3, either byte order, C or Fortran order, plain numbers only.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use spirlow_runtime::{Array, DType};

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit.
const MOST_AXES: usize = 64;
const DTYPES: [(&str, DType); 12] = [
    ("b1", DType::Bool),
    ("i1", DType::I8),
    ("u1", DType::U8),
    ("i2", DType::I16),
    ("u2", DType::U16),
    ("i4", DType::I32),
    ("u4", DType::U32),
    ("i8", DType::I64),
    ("u8", DType::U64),
    ("f2", DType::F16),
    ("f4", DType::F32),
    ("f8", DType::F64),
];

pub fn read(path: &Path) -> Result<Array, String> {
    if path == "-" { decode(std::io::stdin()) } else { decode(File::open(path).map_err(|error| error.to_string())?) }
}

fn decode(mut reader: impl Read) -> Result<Array, String> {
    // It grows with what is really there, whatever the header claims.
    let mut take = |count: usize, part: &str| {
        let mut bytes = Vec::new();
        reader.by_ref().take(count as u64).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        let found = bytes.len();
        if found == count {
            Ok(bytes)
        } else {
            Err(format!("the file ends in its {part}, after {found} of {count} bytes"))
        }
    };
    let length_bytes = match take(MAGIC.len() + 2, "signature")?.strip_prefix(MAGIC) {
        Some([1, _]) => 2,
        Some([2 | 3, _]) => 4,
        Some(_) => return Err("the version of the .npy format is newer than 3".into()),
        None => return Err("this is not a .npy file; save one array with numpy.save".into()),
    };
    let length = take(length_bytes, "header")?.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
    let Header { dtype, big_endian, fortran_order, shape } =
        Header::parse(&String::from_utf8_lossy(&take(length, "header")?))?;

    let size = shape.iter().try_fold(dtype.size(), |size, &axis| size.checked_mul(axis));
    let mut bytes = take(size.ok_or("the shape is too large")?, "data")?;
    if big_endian {
        bytes.chunks_exact_mut(dtype.size()).for_each(<[u8]>::reverse);
    }
    if fortran_order {
        bytes = to_row_major(&bytes, &shape, dtype.size());
    }
    Array::from_bytes(dtype, &shape, bytes).map_err(|error| error.to_string())
}

struct Header {
    dtype: DType,
    big_endian: bool,
    fortran_order: bool,
    shape: Vec<usize>,
}

impl Header {
    /// Reads `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
    fn parse(text: &str) -> Result<Self, String> {
        let text: String = text.split_whitespace().collect::<String>().replace('"', "'");
        let field = |key: &str, open: &str, close: &[char]| {
            let value = text.split_once(&format!("'{key}':{open}")).and_then(|(_, rest)| rest.split_once(close));
            value.map(|(value, _)| value).ok_or(format!("the header has no plain '{key}'"))
        };
        let descr = field("descr", "'", &['\''])?;
        let code = descr.trim_start_matches(['<', '>', '|', '=']);
        let &(_, dtype) = DTYPES.iter().find(|(known, _)| *known == code).ok_or_else(|| {
            format!("its dtype {descr:?} is not bool, an integer or a float; view bf16 as uint16, and complex as pairs")
        })?;
        let axes = field("shape", "(", &[')'])?.split(',').filter(|axis| !axis.is_empty());
        let shape: Option<Vec<usize>> = axes.map(|axis| axis.trim_end_matches('L').parse().ok()).collect();
        Ok(Self {
            dtype,
            big_endian: descr.starts_with('>'),
            fortran_order: field("fortran_order", "", &[',', '}'])?
                .to_lowercase()
                .parse()
                .map_err(|_| "the header is damaged")?,
            shape: shape.filter(|shape| shape.len() <= MOST_AXES).ok_or("the shape in the header is damaged")?,
        })
    }
}

fn to_row_major(bytes: &[u8], shape: &[usize], item_size: usize) -> Vec<u8> {
    let item = |mut number: usize| {
        // The last axis varies fastest in `number`, and slowest in the file.
        let position = shape.iter().rev().fold(0, |position, &size| {
            let index = number % size;
            number /= size;
            position * size + index
        });
        &bytes[position * item_size..][..item_size]
    };
    (0..bytes.len() / item_size).flat_map(item).copied().collect()
}

pub fn write(array: &Array) -> Vec<u8> {
    let (code, _) = DTYPES.iter().find(|(_, dtype)| *dtype == array.dtype()).expect("the array was read by this table");
    let order = if array.dtype().size() == 1 { '|' } else { '<' };
    let axes: Vec<String> = array.shape().iter().map(usize::to_string).collect();
    let (axes, comma) = (axes.join(", "), if axes.len() == 1 { "," } else { "" });
    let header = format!("{{'descr': '{order}{code}', 'fortran_order': False, 'shape': ({axes}{comma}), }}");
    // The data starts at a multiple of 64, and the header ends in a newline.
    let start = MAGIC.len() + 4;
    let length = (start + header.len() + 1).next_multiple_of(64) - start;
    let header = format!("{header:0$}\n", length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), header.as_bytes(), array.bytes()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(version: u8, header: &str, data: &[u8]) -> Vec<u8> {
        let length = &(header.len() as u32).to_le_bytes()[..if version == 1 { 2 } else { 4 }];
        [MAGIC, &[version, 0], length, header.as_bytes(), data].concat()
    }

    #[test]
    fn what_is_written_is_what_numpy_writes() {
        let header = format!("{:117}\n", "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }");
        assert_eq!(write(&Array::new(&[2], &[1i16, -1]).unwrap()), file(1, &header, &[1, 0, 255, 255]));
    }

    #[test]
    fn every_dtype_and_rank_comes_back() {
        for ((_, dtype), shape) in DTYPES.into_iter().zip([&[][..], &[3], &[0, 4], &[2, 1, 3]].into_iter().cycle()) {
            let bytes = (0..shape.iter().product::<usize>() * dtype.size()).map(|byte| byte as u8).collect();
            let array = Array::from_bytes(dtype, shape, bytes).unwrap();
            assert_eq!(decode(&write(&array)[..]), Ok(array));
        }
    }

    #[test]
    fn fortran_order_and_big_endian_items_are_put_right() {
        let columns = [0u16, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11].map(u16::to_be_bytes);
        let bytes =
            file(3, "{\"shape\": (2L, 3L, 2L), \"fortran_order\": True, \"descr\": \">u2\"}", columns.as_flattened());
        assert_eq!(decode(&bytes[..]), Ok(Array::new(&[2, 3, 2], &(0..12u16).collect::<Vec<_>>()).unwrap()));
    }

    #[test]
    fn damage_is_named() {
        let header =
            |descr: &str, shape: &str| format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}");
        let cases = [
            (b"PK\x03\x04 a zip".to_vec(), "not a .npy file"),
            (file(1, &header("'<f4'", "(1099511627776,)"), &[0; 8]), "after 8 of 4398046511104 bytes"),
            (file(1, &header("'<f4'", "(1099511627776, 1099511627776)"), &[]), "too large"),
            (file(1, &header("'<f4'", "(-1,)"), &[]), "shape in the header"),
            (file(1, &header("'|O'", "(1,)"), &[]), "dtype \"|O\""),
            (file(1, &header("[('x', '<f4')]", "(1,)"), &[]), "no plain 'descr'"),
            (file(9, "", &[]), "newer than 3"),
        ];
        for (bytes, cause) in cases {
            let problem = decode(&bytes[..]).unwrap_err();
            assert!(problem.contains(cause), "{problem}");
        }
    }
}
