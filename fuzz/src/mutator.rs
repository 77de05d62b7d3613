//! Changes to whole words and lines of MLIR. Most leave it well formed, which changes to bytes seldom do.

/// Words that can stand for each other.
const KINDS: [&str; 9] = [
    "i1 i4 i8 i16 i32 i64 si8 si32 ui16 ui32 i24 index f16 bf16 f32 f64 f8E5M2",
    "0 1 2 3 4 5 7 8 11 16 32 64 255 65536 2147483648 4294967296 ?",
    "StorageBuffer Uniform PushConstant Workgroup Private Function Input Output CrossWorkgroup Generic \
     UniformConstant PhysicalStorageBuffer Image",
    "global workgroup private",
    "Device Workgroup Subgroup Invocation CrossDevice QueueFamily",
    "Shader Kernel Addresses Linkage Int8 Int16 Int64 Float16 Float64 VariablePointers VulkanMemoryModel",
    "Logical Physical32 Physical64 PhysicalStorageBuffer64",
    "GLSL450 OpenCL Vulkan Simple",
    "GLCompute Kernel Vertex Fragment",
];

struct Dice(u32);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        ((u64::from(self.0) * bound as u64) >> 32) as usize
    }

    fn pick<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Option<&'a str> {
        let words: Vec<_> = words.collect();
        words.get(self.below(words.len())).copied()
    }
}

/// The text in pieces: words, the sizes and the `x` of a shape, and single other characters.
fn words(mut text: &str) -> Vec<&str> {
    let mut words: Vec<&str> = Vec::new();
    while let Some(first) = text.chars().next() {
        let is_in_shape = first == 'x' && words.last().is_some_and(|last| *last == "?" || last.parse::<u64>().is_ok());
        let goes_on = |next: char| match first {
            '0'..='9' => next.is_ascii_digit(),
            '%' | '^' | '@' | 'a'..='z' | 'A'..='Z' if !is_in_shape => {
                next.is_ascii_alphanumeric() || "_.".contains(next)
            }
            _ => false,
        };
        let length = text.char_indices().skip(1).find(|&(_, next)| !goes_on(next)).map_or(text.len(), |(at, _)| at);
        words.push(&text[..length]);
        text = &text[length..];
    }
    words
}

/// Puts another word of the same kind for one word, or for all that equal it.
fn replace_word(text: &str, dice: &mut Dice) -> Option<String> {
    let mut words = words(text);
    let at = (0..20).map(|_| dice.below(words.len())).find(|&at| {
        words.get(at).is_some_and(|word| word.len() > 1 || word.starts_with(|first: char| first.is_ascii_digit()))
    })?;
    let old = words[at];
    let kind = KINDS.iter().find(|kind| kind.split(' ').any(|word| word == old));
    let new = match kind {
        Some(kind) => dice.pick(kind.split(' '))?,
        None => dice.pick(words.iter().copied().filter(|word| word.get(..1) == old.get(..1)))?,
    };
    if kind.is_some() && dice.below(4) > 0 {
        words.iter_mut().filter(|word| **word == old).for_each(|word| *word = new);
    }
    words[at] = new;
    Some(words.concat())
}

fn move_line(text: &str, dice: &mut Dice) -> Option<String> {
    let mut lines: Vec<&str> = text.lines().collect();
    let (from, to) = (dice.below(lines.len()), dice.below(lines.len()));
    let line = *lines.get(from)?;
    let way = dice.below(3);
    if way > 0 {
        lines.remove(from);
    }
    if way < 2 {
        lines.insert(to.min(lines.len()), line);
    }
    Some(lines.join("\n"))
}

/// For `libfuzzer_sys::fuzz_mutator!`. One time in five, it leaves the change to libFuzzer.
pub fn mutate_mlir(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut dice = Dice(seed);
    let changed = std::str::from_utf8(&data[..size]).ok().and_then(|text| match dice.below(5) {
        0 => None,
        1 => move_line(text, &mut dice),
        _ => replace_word(text, &mut dice),
    });
    match changed.filter(|text| text.len() <= most) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
}
