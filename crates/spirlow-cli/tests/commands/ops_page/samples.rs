//! Kernels that hold each op: made from its row where that says enough, or else taken from `samples.txt`.

use std::collections::HashMap;

use spirlow_dialects::row::{Arity, Link, Place, Presence, Row, Slot, Traits};
use spirlow_dialects::{all_rows, gpu, op_name, spell_type};
use spirlow_ir::{Context, Ir, Op, Type};

const ALIASES: &str = r#"
!lhs = !gpu.mma_matrix<16x16xf16, "AOp">
!rhs = !gpu.mma_matrix<16x16xf16, "BOp">
!sum = !gpu.mma_matrix<16x16xf32, "COp">"#;
const ARGUMENTS: &str = "%m: memref<16x16xf32>, %halves: memref<16x16xf16>, %f: f32, %i: i32, %x: index";
const VALUES: &str = "
%one = arith.constant 1 : i32
%p = arith.cmpi eq, %i, %one : i32
%v = vector.load %m[%x, %c0] : memref<16x16xf32>, vector<4xf32>
%w = vector.broadcast %v : vector<4xf32> to vector<4x4xf32>
%k = vector.create_mask %x : vector<4xi1>";

/// An op that is made from its row is tried on each of these that it takes.
pub const TYPES: &[&str] = &[
    "i1",
    "i4",
    "i8",
    "i16",
    "i32",
    "i64",
    "index",
    "f16",
    "bf16",
    "f32",
    "f64",
    "vector<5xi32>",
    "vector<5xf32>",
    "complex<f32>",
];

/// One use of an op.
#[derive(Clone, Default)]
pub struct Sample {
    /// The types that were chosen for it, if it was made from its row.
    pub types: String,
    declarations: String,
    arguments: Vec<String>,
    body: String,
}

/// One kernel with all the samples.
pub fn kernel(samples: &[Sample]) -> String {
    let mut arguments: Vec<&str> = samples.iter().flat_map(|sample| &sample.arguments).map(String::as_str).collect();
    arguments.sort_unstable();
    arguments.dedup();
    let declarations: String = samples.iter().map(|sample| &*sample.declarations).collect();
    let bodies: String = samples.iter().map(|sample| &*sample.body).collect();
    format!(
        "{ALIASES}\ngpu.module @m {{\n{declarations}
         gpu.func @k({}) kernel attributes {{known_block_size = array<i32: 32, 1, 1>}} {{
         %c0 = arith.constant 0 : index\n{bodies}\ngpu.return\n}}\n}}",
        arguments.join(", ")
    )
}

/// The samples of each op that has any, by its name.
pub fn all() -> HashMap<String, Vec<Sample>> {
    let (cx, mut samples) = (&Context::new(), HashMap::new());
    let types: Vec<Type> = TYPES.iter().map(|ty| parse_type(cx, ty)).collect();
    for (_, row) in all_rows().filter(|(_, row)| says_enough(row)) {
        let made = from_row(cx, row, &types);
        samples.extend((!made.is_empty()).then(|| (row.name.to_owned(), made)));
    }
    let lines = include_str!("samples.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
    for lines in lines.collect::<Vec<_>>().chunk_by(|_, next| next.starts_with(' ')) {
        let (sample, names) = from_lines(cx, lines);
        names.into_iter().for_each(|name| _ = samples.entry(name).or_insert_with(|| vec![sample.clone()]));
    }
    samples
}

fn parse_type(cx: &Context, text: &str) -> Type {
    cx.type_value(spirlow_text::parse_attribute(cx, text).unwrap()).unwrap()
}

fn parse(cx: &Context, sample: &Sample) -> spirlow_ir::Result<(Ir, Op)> {
    let mut ir = Ir::default();
    let root = spirlow_text::parse(cx, &mut ir, &kernel(std::slice::from_ref(sample)), &Default::default())?;
    spirlow_verify::verify(cx, &ir, root).map(|()| (ir, root))
}

/// The sample, with its result stored, and the names of the ops that it was written with.
fn from_lines(cx: &Context, lines: &[&str]) -> (Sample, Vec<String>) {
    let (declarations, body): (Vec<&str>, Vec<&str>) =
        lines.iter().partition(|line| ["func.func", "memref.global"].iter().any(|op| line.trim().starts_with(op)));
    let (declarations, body) = (declarations.join("\n"), format!("{VALUES}\n{}\n", body.join("\n")));
    let mut sample = Sample { declarations, body, arguments: vec![ARGUMENTS.into()], ..Sample::default() };
    let (ir, root) = parse(cx, &sample).unwrap_or_else(|error| panic!("{}: {}", lines[0], error.message()));

    let function = ir.walk(root).find(|&op| ir.kind(op) == gpu::FUNC).unwrap();
    let last = ir.children(function).iter().rev().nth(1).unwrap();
    if let Some(&ty) = ir.result_types(*last).first() {
        match cx.as_memref(ty) {
            Some(memref) => {
                let (indices, ty) = (vec!["%x"; memref.shape.len()].join(", "), spell_type(cx, ty));
                sample.body += &format!("%element = memref.load %r[{indices}] : {ty}\n");
                sample.store(cx, "%element", memref.element);
            }
            None => sample.store(cx, "%r", ty),
        }
    }
    (sample, ir.walk(root).map(|op| op_name(cx, ir.kind(op)).to_owned()).collect())
}

impl Sample {
    /// Adds a buffer for values of this type. Gives the dialect and the rest of an op that accesses it.
    fn access(&mut self, cx: &Context, ty: Type) -> (&'static str, String) {
        let spelled = spell_type(cx, ty).to_string();
        let name: String = spelled.chars().filter(char::is_ascii_alphanumeric).collect();
        let (dialect, buffer, rank, suffix) = match cx.as_vector(ty) {
            Some(vector) => ("vector", spelled.replace("vector", "memref"), vector.shape.len(), format!(", {spelled}")),
            None => ("memref", format!("memref<1x{spelled}>"), 1, String::new()),
        };
        self.arguments.push(format!("%{name}: {buffer}"));
        (dialect, format!("%{name}[{}] : {buffer}{suffix}", vec!["%c0"; rank].join(", ")))
    }

    fn load(&mut self, cx: &Context, value: &str, ty: Type) {
        let (dialect, place) = self.access(cx, ty);
        self.body += &format!("{value} = {dialect}.load {place}\n");
    }

    fn store(&mut self, cx: &Context, value: &str, ty: Type) {
        let (dialect, place) = self.access(cx, ty);
        self.body += &format!("{dialect}.store {value}, {place}\n");
    }
}

fn slots(row: &Row) -> impl Iterator<Item = &Slot> {
    row.operands.iter().chain(row.results)
}

/// Whether the op computes numbers from numbers, and needs no attribute.
fn says_enough(row: &Row) -> bool {
    ["arith", "math", "index", "complex"].contains(&row.dialect())
        && row.traits.contains(Traits::PURE)
        && !row.name.starts_with("arith.scaling_")
        && slots(row).all(|slot| slot.arity == Arity::One)
        && row.attrs.iter().all(|attr| attr.presence != Presence::Required)
}

/// A sample for each choice among `types` that the verifier accepts.
fn from_row(cx: &Context, row: &Row, types: &[Type]) -> Vec<Sample> {
    let choices = slots(row).fold(vec![Vec::new()], |choices: Vec<Vec<Option<Type>>>, slot| {
        let options: Vec<Option<Type>> = match slot.link {
            Link::Free => types.iter().filter(|&&ty| (slot.class.contains)(cx, ty)).copied().map(Some).collect(),
            _ => vec![None],
        };
        choices.iter().flat_map(|before| options.iter().map(move |&ty| [&before[..], &[ty]].concat())).collect()
    });
    let sample = |(number, free): (usize, &Vec<Option<Type>>)| {
        let types = (0..free.len()).map(|slot| slot_type(cx, row, free, slot)).collect::<Option<Vec<Type>>>()?;
        let values: Vec<String> = (0..types.len()).map(|slot| format!("%v{number}_{slot}")).collect();
        let spelled: Vec<String> = types.iter().map(|&ty| spell_type(cx, ty).to_string()).collect();
        let chosen: Vec<&str> = free.iter().zip(&spelled).filter_map(|(free, ty)| free.and(Some(&**ty))).collect();
        let (mut sample, count) = (Sample { types: chosen.join(", "), ..Sample::default() }, row.operands.len());
        (0..count).for_each(|slot| sample.load(cx, &values[slot], types[slot]));
        let [operands, results, inputs, outputs] =
            [&values[..count], &values[count..], &spelled[..count], &spelled[count..]].map(|list| list.join(", "));
        sample.body += &format!("{results} = \"{}\"({operands}) : ({inputs}) -> ({outputs})\n", row.name);
        (count..types.len()).for_each(|slot| sample.store(cx, &values[slot], types[slot]));
        parse(cx, &sample).is_ok().then_some(sample)
    };
    choices.iter().enumerate().filter_map(sample).collect()
}

fn slot_type(cx: &Context, row: &Row, free: &[Option<Type>], slot: usize) -> Option<Type> {
    let other = |place| match place {
        Place::Operand(index) => slot_type(cx, row, free, index.into()),
        Place::Result(index) => slot_type(cx, row, free, row.operands.len() + usize::from(index)),
    };
    match slots(row).nth(slot)?.link {
        Link::Free | Link::OfAttr(_) => free[slot],
        Link::Fixed(ty) => Some(ty),
        Link::Same(place) => other(place),
        Link::Derived(place, derivation) => (derivation.derive)(cx, other(place)?),
    }
}
