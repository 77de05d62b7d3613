//! Compiles a module of many kernels in parts, on several cores, and links them.
//!
//! Each part goes through the same steps as a whole module. Whatever goes wrong here only means that the module is
//! compiled whole, so errors always come from there.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use spirlow_codec::{Binary, Linker};
use spirlow_ir::limits;
use spirlow_text::Window;

use crate::Options;
use crate::reflect::source::Signature;
use crate::unit::Unit;

/// With fewer, starting threads and linking cost about what they save.
const FEWEST_PARTS: usize = 3;
/// More would gain little, as reading, linking and writing take one. It also keeps the worst input under 2 GB.
const MOST_THREADS: usize = 4;
/// How many parts are compiled while those before them are linked, which bounds how many are in memory.
const WAVE: usize = 16;

struct Part {
    binary: Binary,
    signatures: Vec<Signature>,
}

#[derive(Default)]
struct Whole {
    linker: Linker,
    signatures: Vec<Signature>,
}

/// The words and the signatures of the kernels. They do not depend on the number of threads.
pub fn compile(text: &str, options: &Options) -> Option<(Vec<u32>, Vec<Signature>)> {
    let windows = Some(Window::divide(text)).filter(|windows| windows.len() >= FEWEST_PARTS)?;
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    compile_on(threads, text, options, &windows)
}

fn compile_on(threads: usize, text: &str, options: &Options, windows: &[Window]) -> Option<(Vec<u32>, Vec<Signature>)> {
    let part = |window| Part::compile(text, options, window, windows.len());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let (mut whole, mut waiting) = (Whole::default(), Vec::new());
    for wave in windows.chunks(WAVE) {
        let (linked, compiled) = match &pool {
            Ok(pool) => pool.join(|| whole.add(waiting), || wave.par_iter().map(part).collect::<Option<_>>()),
            Err(_) => (whole.add(waiting), wave.iter().map(part).collect()),
        };
        waiting = linked.and(compiled)?;
    }
    whole.add(waiting)?;
    let Whole { linker, signatures } = whole;
    let names: FxHashSet<&str> = signatures.iter().map(|kernel| kernel.name.as_str()).collect();
    let words = linker.finish().filter(|_| names.len() == signatures.len())?;
    Some((words, signatures))
}

impl Part {
    /// Each part gets its share of the limits, so that all together stay within them.
    fn compile(text: &str, options: &Options, window: &Window, parts: usize) -> Option<Self> {
        let mut unit = Unit::parse_kernels(text, options, window, limits::OPS / parts)?;
        unit.lower(options).ok()?;
        let words = unit.encode().ok().filter(|words| 4 * words.len() <= limits::INPUT_BYTES / parts)?;
        Some(Self { binary: Binary::from_words(words).ok()?, signatures: unit.signatures() })
    }
}

impl Whole {
    fn add(&mut self, parts: Vec<Part>) -> Option<()> {
        parts.into_iter().try_for_each(|part| {
            self.signatures.extend(part.signatures);
            self.linker.add(&part.binary)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Module, Target};

    const SIZE: &str = "attributes {known_block_size = array<i32: 4, 1, 1>}";

    /// Kernels of five lines, with constants and types of which some are shared. `extra` adds to one of the lines.
    fn kernels(numbers: std::ops::Range<usize>, extra: impl Fn(usize) -> &'static str) -> String {
        let kernel = |n: usize| {
            let (ty, extra) = (["i32", "i64", "i16"][n / 40 % 3], extra(n));
            format!(
                "  gpu.func @k{n}(%data: memref<?x{ty}>) kernel {SIZE} {{
                     %i = gpu.global_id x {extra}
                     %value = arith.constant {} : {ty}
                     memref.store %value, %data[%i] : memref<?x{ty}>
                   gpu.return }}\n",
                n % 50
            )
        };
        numbers.map(kernel).collect()
    }

    fn module(extra: impl Fn(usize) -> &'static str) -> String {
        format!("gpu.module @m {{\n{}}}\n", kernels(0..100, extra))
    }

    fn words(text: &str, options: &Options) -> Option<Vec<u32>> {
        compile(text, options).map(|compiled| compiled.0)
    }

    #[track_caller]
    fn assert_like_the_whole(text: &str, options: &Options) {
        let binary = crate::compile(text, options).unwrap();
        assert_eq!(words(text, options).as_ref(), Some(&binary.words));
        let whole = Module::parse(text).unwrap().compile(options).unwrap();
        assert_eq!((&binary.reflection, binary.words.len()), (&whole.reflection, whole.words.len()));
    }

    #[test]
    fn the_parts_declare_what_the_whole_does() {
        for target in [Target::Vulkan1_1, Target::Vulkan1_3, Target::OpenCl2_2] {
            assert_like_the_whole(&module(|_| ""), &Options::new().target(target));
        }
    }

    #[test]
    fn every_part_sees_what_is_around_the_module() {
        let kernels = kernels(0..100, |_| "loc(#here)").replace(&format!("kernel {SIZE}"), "kernel");
        let launch = |n| format!("gpu.launch_func @m::@k{n} blocks in (%c, %c, %c) threads in (%c, %c, %c)\n");
        let launches: String = (0..100).map(launch).collect();
        let text = format!(
            "!cell = i32\nmodule attributes {{gpu.container_module}} {{ gpu.module @m {{\n{}}}
             func.func @main() {{ %c = arith.constant 2 : index\n{launches} return }} }}\n#here = loc(\"}}\":1:1)",
            kernels.replace("xi32", "x!cell")
        );
        assert_like_the_whole(&text, &Options::new());
    }

    #[test]
    fn neither_threads_nor_the_way_of_saving_change_the_words() {
        let text = format!("gpu.module @m {{\n{}}}\n", kernels(0..600, |_| ""));
        let on = |threads| compile_on(threads, &text, &Options::new(), &Window::divide(&text)).unwrap().0;
        let expected = on(1);
        assert_eq!(on(7), expected);
        let saved = text.replace("  ", "\t").replace("x \n", "x // \"café } gpu.func\n").replace('\n', "\r\n");
        assert_eq!(words(&format!("\u{feff}// né\r\n{}", saved.trim_end()), &Options::new()), Some(expected));
    }

    #[test]
    fn errors_are_those_of_the_whole() {
        let wrong_op = module(|n| if n % 40 == 39 { "%bad = arith.addf %i, %i : index" } else { "" });
        let same_name = module(|_| "").replace("@k99(", "@k0(");
        for (text, line) in [(wrong_op, 3 + 5 * 39), (same_name, 2 + 5 * 99)] {
            let error = crate::compile(&text, &Options::new()).unwrap_err();
            assert_eq!(error.span().map(|span| span.line), Some(line), "{error}");
        }
    }

    #[test]
    fn kernels_outside_the_module_do_not_join_it() {
        let (first, second) = (kernels(0..50, |_| ""), kernels(50..100, |_| ""));
        for outer in ["module", "gpu.module @other"] {
            let text = format!("gpu.module @m {{\n{first}}}\n{outer} {{\n{second}}}");
            let binary = crate::compile(&text, &Options::new().module("m")).unwrap();
            assert_eq!(binary.reflection.kernels.len(), 50);
        }
        let text = format!("gpu.module @m {{ gpu.func @k() kernel {SIZE} {{ gpu.return }} }}\n{}", module(|_| ""));
        let text = text.replacen("@m", "@small", 1);
        assert_eq!(crate::compile(&text, &Options::new().module("small")).unwrap().reflection.kernels.len(), 1);
    }

    #[test]
    fn a_module_whose_parts_share_or_disagree_is_compiled_whole() {
        let global = "%g = memref.get_global @g : memref<i32, 3>";
        let sharing = module(|_| global).replace("  gpu.func @k0(", "memref.global @g : memref<i32, 3>\ngpu.func @k0(");
        let matrix = "%z = arith.constant 0.0 : f16
                      %m = gpu.subgroup_mma_constant_matrix %z : !gpu.mma_matrix<16x16xf16, \"COp\">";
        let in_one = |op| module(move |n| if n == 70 { op } else { "" });
        for text in [sharing, in_one(matrix), in_one("%lane = gpu.lane_id")] {
            let options = Options::new().target(Target::Vulkan1_3);
            assert_eq!(words(&text, &options), None);
            assert_eq!(crate::compile(&text, &options).unwrap().reflection.kernels.len(), 100);
        }
    }
}
