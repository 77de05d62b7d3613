//! The call graph of a binary, with the variables that its entry points reach, in Graphviz's DOT language.

use std::fmt::Write;

use spirv::{BuiltIn, Decoration, ExecutionModel};

use super::index::{Id, Index, WHOLE};

pub fn to_dot(index: &Index<'_>) -> String {
    let mut functions: Vec<Id> = index.functions.keys().copied().collect();
    functions.sort_unstable();
    let mut variables = std::collections::BTreeSet::new();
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
        for variable in super::variables(index, entry_point.word(2)) {
            edge(&id, variable, " [style=dashed]");
            variables.insert(variable);
        }
    }
    for function in functions {
        let id = format!("id{function}");
        node(&id, &[name(function)], "");
        let callees = index.functions[&function].uses.iter().filter(|id| index.functions.contains_key(id));
        callees.for_each(|&callee| edge(&id, callee, ""));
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
