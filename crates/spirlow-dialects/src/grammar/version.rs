//! Versions of SPIR-V.

use std::fmt;

/// A version of SPIR-V, or of an API.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Version {
    /// The number before the dot.
    pub major: u8,
    /// The number after the dot.
    pub minor: u8,
}

impl Version {
    /// Version 1.0.
    pub const V1_0: Self = Self::new(1, 0);
    /// Version 1.1.
    pub const V1_1: Self = Self::new(1, 1);
    /// Version 1.2.
    pub const V1_2: Self = Self::new(1, 2);
    /// Version 1.3.
    pub const V1_3: Self = Self::new(1, 3);
    /// Version 1.4.
    pub const V1_4: Self = Self::new(1, 4);
    /// Version 1.5.
    pub const V1_5: Self = Self::new(1, 5);
    /// Version 1.6.
    pub const V1_6: Self = Self::new(1, 6);
    /// The newest SPIR-V that this release knows.
    pub const LATEST: Self = Self::V1_6;

    /// `major.minor`
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// The version as a binary's header holds it.
    pub const fn word(self) -> u32 {
        u32::from_be_bytes([0, self.major, self.minor, 0])
    }

    /// The version in a binary's header, if it is one that exists.
    pub fn from_word(word: u32) -> Option<Self> {
        let [0, major, minor, 0] = word.to_be_bytes() else { return None };
        Some(Self { major, minor }).filter(|version| (Self::V1_0..=Self::LATEST).contains(version))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl std::str::FromStr for Version {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (major, minor) = text.split_once('.').unwrap_or((text, ""));
        Ok(Self::new(major.parse()?, minor.parse()?))
    }
}
