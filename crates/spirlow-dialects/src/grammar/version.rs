//! Versions of SPIR-V.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Version {
    pub major: u8,
    pub minor: u8,
}

impl Version {
    pub const V1_0: Self = Self::new(1, 0);
    pub const V1_1: Self = Self::new(1, 1);
    pub const V1_2: Self = Self::new(1, 2);
    pub const V1_3: Self = Self::new(1, 3);
    pub const V1_4: Self = Self::new(1, 4);
    pub const V1_5: Self = Self::new(1, 5);
    pub const V1_6: Self = Self::new(1, 6);
    pub const LATEST: Self = Self::V1_6;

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
