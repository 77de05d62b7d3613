//! Pipelines: `builtin.module(convert-gpu-to-spirv{use-64bit-index}, spirv.module(spirv-update-vce))`.

use spirlow_dialects::op_name;
use spirlow_ir::{Context, Ir, Op, Result, bail, limits};

use super::{PASSES, Pass, Settings, is_anchor};

/// Passes with their options, in the order in which they run.
#[derive(Default)]
pub struct Pipeline {
    /// The name of the ops that it runs on; any op if there is none.
    anchor: Option<String>,
    steps: Vec<Step>,
}

enum Step {
    Pass(&'static Pass, Settings),
    /// Runs on the ops directly inside.
    Nested(Pipeline),
}

/// Is called after each pass, with the op that it ran on.
type Observer<'a> = &'a mut dyn FnMut(&'static Pass, &Ir, Op) -> Result<()>;

impl Pipeline {
    /// Reads the value of `--pass-pipeline`. The error is for the user.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut rest = text;
        let mut outer = Self::default();
        outer.read_steps(&mut rest, 0)?;
        if !rest.trim().is_empty() {
            return Err(format!("expected ',' or the end of the pass pipeline at '{rest}'"));
        }
        match outer.steps.pop() {
            Some(Step::Nested(pipeline)) if outer.steps.is_empty() => Ok(pipeline),
            _ => Err("expected the pass pipeline to be wrapped with the anchor operation type, as in \
                      'builtin.module(...)'"
                .into()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Appends the pass with this name. The error is for the user.
    pub fn push(&mut self, name: &str, options: &str) -> Result<(), String> {
        let Some(pass) = Pass::named(name) else {
            let names: String = PASSES.iter().flat_map(|pass| ["\n  ", pass.name]).collect();
            return Err(format!(
                "'{name}' does not refer to a flag or a pass that Spirlow has. Its passes are:{names}"
            ));
        };
        self.steps.push(Step::Pass(pass, Settings::read(pass, options)?));
        Ok(())
    }

    fn read_steps(&mut self, rest: &mut &str, depth: usize) -> Result<(), String> {
        if depth > limits::REGION_DEPTH {
            return Err(format!("the pass pipeline is nested deeper than the limit of {}", limits::REGION_DEPTH));
        }
        loop {
            let (name, after) = rest.split_at(rest.find(['(', ')', '{', ',']).unwrap_or(rest.len()));
            let name = name.trim();
            *rest = after;
            if eat(rest, '(') {
                let mut nested = Self { anchor: Some(name.into()), steps: Vec::new() };
                nested.read_steps(rest, depth + 1)?;
                if !eat(rest, ')') {
                    return Err(format!("the pass pipeline lacks a ')' after '{name}(...'"));
                }
                self.steps.push(Step::Nested(nested));
            } else if eat(rest, '{') {
                let unclosed = || format!("the pass pipeline lacks a '}}' after the options of '{name}'");
                let (options, after) = split_at_closing_brace(rest).ok_or_else(unclosed)?;
                *rest = after;
                self.push(name, options)?;
            } else if !name.is_empty() {
                self.push(name, "")?;
            }
            if !eat(rest, ',') {
                return Ok(());
            }
        }
    }

    /// Runs on a verified op.
    pub fn run(&self, cx: &Context, ir: &mut Ir, op: Op, after_each: Observer<'_>) -> Result<()> {
        if let Some(anchor) = self.anchor.as_deref().filter(|anchor| !is_anchor(cx, ir, op, anchor)) {
            bail!(ir.loc(op), "can't run '{anchor}' pass manager on '{}' op", op_name(cx, ir.kind(op)));
        }
        for step in &self.steps {
            match step {
                Step::Pass(pass, settings) => {
                    pass.run(cx, ir, op, settings).map_err(|error| error.or_at(ir.loc(op)))?;
                    after_each(pass, ir, op)?;
                }
                Step::Nested(nested) => {
                    for inner in nested.targets(cx, ir, op) {
                        nested.run(cx, ir, inner, after_each)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn targets(&self, cx: &Context, ir: &Ir, parent: Op) -> Vec<Op> {
        let inside = ir.regions(parent).iter().flat_map(|&region| ir.blocks(region)).flat_map(|&block| ir.ops(block));
        inside.copied().filter(|&op| self.anchor.as_deref().is_some_and(|name| is_anchor(cx, ir, op, name))).collect()
    }
}

fn eat(rest: &mut &str, token: char) -> bool {
    rest.trim_start().strip_prefix(token).map(|after| *rest = after).is_some()
}

/// The value of a list option may have braces of its own.
fn split_at_closing_brace(text: &str) -> Option<(&str, &str)> {
    let mut depth = 1;
    text.split_once(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    })
}
