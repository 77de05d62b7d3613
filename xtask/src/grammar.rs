//! Turns the Khronos grammar files into the tables of `spirlow_dialects::grammar`.
//!
//! The tables hold no pointers. Rows refer to text and to other rows by position, so the loader has nothing to
//! relocate when the program starts.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::fs;
use std::path::Path;

use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Grammar {
    #[serde(default)]
    copyright: Vec<String>,
    instructions: Vec<Instruction>,
    #[serde(default)]
    operand_kinds: Vec<Kind>,
}

#[derive(Deserialize)]
struct Instruction {
    opname: String,
    opcode: u16,
    class: Option<String>,
    #[serde(default)]
    operands: Vec<Operand>,
    #[serde(flatten)]
    common: Common,
}

#[derive(Deserialize)]
struct Kind {
    category: String,
    kind: String,
    #[serde(default)]
    enumerants: Vec<Enumerant>,
}

#[derive(Deserialize)]
struct Enumerant {
    enumerant: String,
    /// A number, or hexadecimal text for a flag.
    value: serde_json::Value,
    #[serde(default)]
    parameters: Vec<Operand>,
    #[serde(flatten)]
    common: Common,
}

#[derive(Deserialize)]
struct Operand {
    kind: String,
    quantifier: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Common {
    aliases: Vec<String>,
    version: Option<String>,
    last_version: Option<String>,
    capabilities: Vec<String>,
    extensions: Vec<String>,
}

impl Enumerant {
    fn number(&self) -> Result<u32> {
        let text = self.value.as_str().and_then(|text| text.strip_prefix("0x"));
        let number = self.value.as_u64().or_else(|| u64::from_str_radix(text?, 16).ok());
        Ok(number.ok_or_else(|| format!("{} has no numeric value", self.enumerant))?.try_into()?)
    }
}

/// The rows of one generated array.
#[derive(Default)]
struct Table {
    rows: Vec<String>,
    shared: HashMap<Vec<String>, usize>,
}

impl Table {
    /// Appends rows, and gives the expression that refers to them.
    fn append(&mut self, rows: Vec<String>) -> String {
        let count = rows.len();
        let start = *self.shared.entry(rows).or_insert_with_key(|rows| {
            self.rows.extend_from_slice(rows);
            self.rows.len() - count
        });
        format!("R({start}, {count})")
    }

    fn render(&self, name: &str, ty: &str, per_line: usize) -> String {
        let lines: String = self.rows.chunks(per_line).map(|rows| format!("    {},\n", rows.join(", "))).collect();
        format!("\npub(super) static {name}: [{ty}; {}] = [\n{lines}];\n", self.rows.len())
    }
}

#[derive(Default)]
struct Tables {
    text: String,
    text_places: HashMap<String, usize>,
    capability_numbers: HashMap<String, u32>,
    core_kinds: Vec<String>,
    capabilities: Table,
    extensions: Table,
    availabilities: Table,
    operands: Table,
    names: Table,
    enumerants: Table,
    kinds: Table,
    instructions: Table,
    sets: Table,
}

impl Tables {
    fn text(&mut self, text: &str) -> String {
        let start = *self.text_places.entry(text.to_owned()).or_insert_with(|| {
            self.text.push_str(text);
            self.text.len() - text.len()
        });
        format!("T({start}, {})", text.len())
    }

    fn availability(&mut self, common: &Common) -> Result<usize> {
        let version = |text: Option<&str>| match text.and_then(|text| text.split_once('.')) {
            Some((major, minor)) => format!("Some(Version::new({major}, {minor}))"),
            None => "None".to_owned(),
        };
        // Extended instructions carry no version: they exist wherever their set does.
        let first = version(Some(common.version.as_deref().unwrap_or("1.0")));
        let last = version(common.last_version.as_deref());
        let number = |name: &String| self.capability_numbers.get(name).map(u32::to_string);
        let capabilities: Option<_> = common.capabilities.iter().map(number).collect();
        let capabilities = capabilities.ok_or_else(|| format!("unknown capability in {:?}", common.capabilities))?;
        let capabilities = self.capabilities.append(capabilities);
        let extensions = common.extensions.iter().map(|name| self.text(name)).collect();
        let extensions = self.extensions.append(extensions);
        let row = vec![format!("availability({first}, {last}, {capabilities}, {extensions})")];
        self.availabilities.append(row.clone());
        Ok(self.availabilities.shared[&row])
    }

    fn operands(&mut self, operands: &[Operand]) -> String {
        let row = |operand: &Operand| {
            // An enum of an extended set is a plain number to us.
            let kind = if self.core_kinds.contains(&operand.kind) { &operand.kind } else { "LiteralInteger" };
            let quantifier = match operand.quantifier.as_deref() {
                Some("?") => "optional",
                Some(_) => "any",
                None => "one",
            };
            format!("{quantifier}(Kind::{kind})")
        };
        let rows = operands.iter().map(row).collect();
        self.operands.append(rows)
    }

    /// An index from names and aliases to positions, sorted for a binary search.
    fn names<'a>(&mut self, entries: impl Iterator<Item = (&'a String, &'a Common)>) -> String {
        let mut sorted = BTreeMap::new();
        for (position, (name, common)) in entries.enumerate() {
            sorted.extend(common.aliases.iter().chain([name]).map(|name| (name, position)));
        }
        let rows = sorted.into_iter().map(|(name, position)| format!("({}, {position})", self.text(name))).collect();
        self.names.append(rows)
    }

    fn kind(&mut self, kind: &Kind) -> Result<()> {
        let mut sorted =
            kind.enumerants.iter().map(|entry| Ok((entry.number()?, entry))).collect::<Result<Vec<_>>>()?;
        sorted.sort_by_key(|&(number, _)| number);
        let mut rows = Vec::new();
        for &(number, entry) in &sorted {
            let (name, parameters) = (self.text(&entry.enumerant), self.operands(&entry.parameters));
            let availability = self.availability(&entry.common)?;
            rows.push(format!("/* {} */ enumerant({number}, {name}, {parameters}, {availability})", entry.enumerant));
        }
        let enumerants = self.enumerants.append(rows);
        let names = self.names(sorted.iter().map(|(_, entry)| (&entry.enumerant, &entry.common)));
        let name = self.text(&kind.kind);
        let row = format!("kind(Kind::{}, {name}, Category::{}, {enumerants}, {names})", kind.kind, kind.category);
        self.kinds.rows.push(row);
        Ok(())
    }

    fn set(&mut self, key: &str, mut instructions: Vec<Instruction>) -> Result<()> {
        instructions.sort_by_key(|instruction| instruction.opcode);
        let mut rows = Vec::new();
        for instruction in &instructions {
            let Instruction { opname, opcode, .. } = instruction;
            let class = class(instruction);
            let (name, operands) = (self.text(opname), self.operands(&instruction.operands));
            let availability = self.availability(&instruction.common)?;
            rows.push(format!(
                "/* {opname} */ instruction({opcode}, {name}, Class::{class}, {operands}, {availability})"
            ));
        }
        let rows = self.instructions.append(rows);
        let names = self.names(instructions.iter().map(|instruction| (&instruction.opname, &instruction.common)));
        let row = format!("/* {key} */ set({}, {rows}, {names})", self.text(key));
        self.sets.rows.push(row);
        Ok(())
    }

    fn render(&self) -> String {
        let lines: Vec<_> = self.text.as_bytes().chunks(112).map(String::from_utf8_lossy).collect();
        let mut out =
            format!("use super::rows::*;\n\npub(super) static TEXT: &str = \"\\\n    {}\";\n", lines.join("\\\n    "));
        out += &self.capabilities.render("CAPABILITIES", "u32", 16);
        out += &self.extensions.render("EXTENSIONS", "T", 8);
        out += &self.availabilities.render("AVAILABILITIES", "Availability", 1);
        out += &self.operands.render("OPERANDS", "Operand", 4);
        out += &self.names.render("NAMES", "(T, u16)", 5);
        out += &self.enumerants.render("ENUMERANTS", "Enumerant", 1);
        out += &self.kinds.render("KINDS", "KindRow", 1);
        out += &self.instructions.render("INSTRUCTIONS", "Instruction", 1);
        out + &self.sets.render("SETS", "InstructionSet", 1)
    }
}

/// The grammar files many vendor types and constants under catch-all classes, so names have a say too.
fn class(instruction: &Instruction) -> &'static str {
    let name = instruction.opname.as_str();
    match instruction.class.as_deref() {
        None => "Other",
        _ if name.starts_with("OpType") => "Type",
        _ if name.starts_with("OpConstant") || name.starts_with("OpSpecConstant") => "Constant",
        Some("Annotation") => "Annotation",
        Some("Debug") => "Debug",
        Some("Atomic") => "Atomic",
        Some(_) => "Other",
    }
}

/// A file's name as `grammar::extended_set` compares it: letters and digits in lower case, less the version.
fn set_key(stem: &str) -> String {
    let key: String = stem.chars().filter(char::is_ascii_alphanumeric).collect();
    key.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_ascii_lowercase()
}

fn read(path: &Path) -> Result<Grammar> {
    let text = fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(serde_json::from_str(&text).map_err(|error| format!("{}: {error}", path.display()))?)
}

/// The extended sets in `headers`. Of several revisions of one set, the fullest stands for all.
fn extended_sets(headers: &Path) -> Result<BTreeMap<String, Vec<Instruction>>> {
    let mut paths = fs::read_dir(headers)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let mut sets = BTreeMap::<String, Vec<Instruction>>::new();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(stem) = name.strip_prefix("extinst.").and_then(|rest| rest.strip_suffix(".grammar.json")) {
            let (instructions, kept) = (read(&path)?.instructions, sets.entry(set_key(stem)).or_default());
            if instructions.len() > kept.len() {
                *kept = instructions;
            }
        }
    }
    Ok(sets)
}

/// Reads the grammar in `headers`, the `include/spirv/unified1` folder of SPIRV-Headers, and rewrites the tables of
/// the workspace at `root`.
pub fn generate(headers: &Path, root: &Path) -> Result<()> {
    let core = read(&headers.join("spirv.core.grammar.json"))?;
    let core_kinds = core.operand_kinds.iter().map(|kind| kind.kind.clone()).collect();
    let mut tables = Tables { core_kinds, ..Tables::default() };
    for entry in core.operand_kinds.iter().filter(|kind| kind.kind == "Capability").flat_map(|kind| &kind.enumerants) {
        for name in entry.common.aliases.iter().chain([&entry.enumerant]) {
            tables.capability_numbers.insert(name.clone(), entry.number()?);
        }
    }
    core.operand_kinds.iter().try_for_each(|kind| tables.kind(kind))?;
    let highest_opcode = core.instructions.iter().map(|instruction| instruction.opcode).max().unwrap_or(0);
    tables.set("core", core.instructions)?;
    extended_sets(headers)?.into_iter().try_for_each(|(key, instructions)| tables.set(&key, instructions))?;

    let notice: String =
        core.copyright.iter().take_while(|line| !line.is_empty()).map(|line| format!("// {line}\n")).collect();
    let header = format!("// @generated by `cargo xtask grammar` from the grammar files of SPIRV-Headers.\n{notice}\n");
    let variants: String = tables.core_kinds.iter().map(|kind| format!("    {kind},\n")).collect();
    let kinds = format!(
        "/// What an operand is: an id, a literal, a pair of those, or one of the specification's enums.\n\
         #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]\npub enum Kind {{\n{variants}}}\n\n\
         pub(super) const HIGHEST_OPCODE: usize = {highest_opcode};\n\
         pub(crate) const CAPABILITY_COUNT: usize = {};\n",
        tables.capability_numbers.values().collect::<std::collections::HashSet<_>>().len()
    );
    let folder = root.join("crates/spirlow-dialects/src/grammar");
    fs::write(folder.join("kinds.rs"), header.clone() + &kinds)?;
    Ok(fs::write(folder.join("tables.rs"), header + &tables.render())?)
}
