//! Reading only some of a module's kernels, so that a large file can be compiled in parts.

use std::ops::Range;

use spirlow_ir::{Block, Loc, Result};

use super::Parser;

/// The fewest kernels in a window. The IR of so many stays in a core's cache.
const KERNELS: usize = 32;
/// Every window reads all that is outside the block again, so it gets a kernel for so many bytes of that.
const OUTSIDE_BYTES_FOR_A_KERNEL: usize = 256;

/// Some of the ops of one block, by their places in the text. The others are skipped.
#[derive(Clone, Debug)]
pub struct Window {
    /// From the block's first op to its closing brace.
    block: Range<usize>,
    ops: Range<usize>,
}

impl Window {
    /// Divides the `gpu.func`s of a text. This is a guess from how its lines start, and parsing fails where it is wrong.
    /// If it fails for none of the windows, they hold each op of one block once.
    ///
    /// The cuts go by counts and not by bytes, so that line endings, indentation and comments do not move them.
    pub fn divide(text: &str) -> Vec<Self> {
        let starts_line = |&at: &usize| text[..at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
        let kernels: Vec<usize> = text.match_indices("gpu.func").map(|found| found.0).filter(starts_line).collect();
        let Some(&[first, .., last]) = Some(&kernels[..]).filter(|kernels| kernels.len() > KERNELS) else {
            return Vec::new();
        };
        let Some(end) = closing_brace(text, last) else { return Vec::new() };
        let lines = [&text[..first], &text[end..]].into_iter().flat_map(|outside| outside.split(['\n', '\r']));
        let outside: usize = lines.map(str::trim_ascii).filter(|line| !line.starts_with("//")).map(str::len).sum();
        let size = KERNELS.max((outside / OUTSIDE_BYTES_FOR_A_KERNEL).next_power_of_two());
        let cuts: Vec<usize> = kernels.into_iter().step_by(size).chain([end]).collect();
        cuts.windows(2).map(|cuts| Self { block: first..end, ops: cuts[0]..cuts[1] }).collect()
    }

    /// Where its first op starts.
    pub fn loc(&self) -> Loc {
        Loc::at(self.ops.start)
    }
}

/// The brace that closes the region in which `start` is.
fn closing_brace(text: &str, start: usize) -> Option<usize> {
    let (mut bytes, mut depth) = (text.bytes().enumerate().skip(start), 0usize);
    loop {
        match bytes.next()? {
            (_, b'{') => depth += 1,
            (at, b'}') if depth == 0 => return Some(at),
            (_, b'}') => depth -= 1,
            (_, b'/') => _ = bytes.find(|(_, byte)| matches!(byte, b'\n' | b'\r')),
            (_, b'"') => {
                while bytes.find(|(_, byte)| matches!(byte, b'"' | b'\\'))?.1 == b'\\' {
                    bytes.next();
                }
            }
            _ => {}
        }
    }
}

impl Parser<'_> {
    /// At the start of a region: if it is the one that the window is in, reads the window and moves on to its end.
    pub(super) fn window(&mut self, entry: Option<Block>) -> Result<()> {
        let Some(window) = self.window.take_if(|window| self.position >= window.block.start) else { return Ok(()) };
        let Some(block) = entry.filter(|_| self.position == window.block.start) else {
            return self.error("no block starts where the window says");
        };
        self.advance_to(window.ops.start);
        while self.position < window.ops.end {
            self.op(block)?;
        }
        if self.position != window.ops.end {
            return self.error("no op ends where the window says");
        }
        self.advance_to(window.block.end);
        Ok(())
    }
}
