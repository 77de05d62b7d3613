//! The call graph of a binary, the variables that its entry points reach, and both in Graphviz's DOT language.

use std::collections::BTreeSet;
use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, Decoration, ExecutionModel};

use super::index::{Id, Index, WHOLE};

/// Finds the variables that call trees use. Entry points that call the same functions share one search.
#[derive(Default)]
pub struct Reach(FxHashMap<Vec<Id>, BTreeSet<Id>>);

impl Reach {
    /// The module's variables that a function and its callees use, in the order of their ids.
    pub fn variables(&mut self, index: &Index<'_>, function: Id) -> Vec<Id> {
        let Some(function) = index.functions.get(&function) else { return Vec::new() };
        let below = self.0.entry(function.callees.clone()).or_insert_with_key(|callees| {
            let (mut pending, mut seen, mut variables) = (callees.clone(), FxHashSet::default(), BTreeSet::new());
            while let Some(next) = pending.pop() {
                if let Some(callee) = index.functions.get(&next).filter(|_| seen.insert(next)) {
                    pending.extend(&callee.callees);
                    variables.extend(&callee.variables);
                }
            }
            variables
        });
        below.union(&function.variables.iter().copied().collect()).copied().collect()
    }
}

pub fn to_dot(index: &Index<'_>) -> String {
    let mut functions: Vec<Id> = index.functions.keys().copied().collect();
    functions.sort_unstable();
    let (mut reach, mut variables) = (Reach::default(), BTreeSet::new());
    let (mut nodes, mut edges) = (String::new(), String::new());
    let mut edge = |from: &str, to: Id, style: &str| writeln!(edges, "  {from} -> id{to}{style};").unwrap_or_default();
    let mut node = |id: &str, lines: &[String], style: &str| {
        let lines: Vec<String> = lines.iter().map(|line| escape(line)).collect();
        writeln!(nodes, "  {id} [label=\"{}\"{style}];", lines.join("\\n")).unwrap_or_default();
    };
    let name = |id: Id| index.name(id, WHOLE).unwrap_or_else(|| format!("%{id}"));

    for (number, entry_point) in index.entry_points.iter().enumerate() {
        let id = format!("entry{number}");
        let model = ExecutionModel::from_u32(entry_point.word(1)).map(|model| format!("{model:?} "));
        node(&id, &[entry_point.string(3), format!("{}entry point", model.unwrap_or_default())], ", style=bold");
        edge(&id, entry_point.word(2), "");
        for variable in reach.variables(index, entry_point.word(2)) {
            edge(&id, variable, " [style=dashed]");
            variables.insert(variable);
        }
    }
    for function in functions {
        let id = format!("id{function}");
        node(&id, &[name(function)], "");
        index.functions[&function].callees.iter().for_each(|&callee| edge(&id, callee, ""));
    }
    for variable in variables {
        let decoration = |decoration| index.decoration(variable, WHOLE, decoration);
        let class = index.class_of_variable(variable).map(|class| format!("{class:?}"));
        let built_in = decoration(Decoration::BuiltIn).and_then(BuiltIn::from_u32).map(|it| format!("{it:?}"));
        let set = decoration(Decoration::DescriptorSet).unwrap_or(0);
        let binding = decoration(Decoration::Binding).map(|binding| format!("set {set}, binding {binding}"));
        let lines: Vec<String> = [Some(name(variable)), class, built_in, binding].into_iter().flatten().collect();
        node(&format!("id{variable}"), &lines, ", shape=box");
    }
    format!("digraph spirv {{\n  rankdir=LR;\n{nodes}{edges}}}\n")
}

/// Graphviz gives a meaning to backslashes and to HTML entities, even inside quotes.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '"' | '\\' => escaped.extend(['\\', letter]),
            '&' => escaped.push_str("&amp;"),
            _ if letter.is_control() => escaped.extend(std::iter::once('\\').chain(letter.escape_default())),
            _ => escaped.push(letter),
        }
    }
    escaped
}
