//! Places the blocks of a graph in `scf.if`, `scf.index_switch` and `scf.while`.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use spirlow_dialects::arith::{self, IntPredicate};
use spirlow_dialects::{cf, scf, ub};
use spirlow_ir::{Block, Builder, Context, Ir, Name, NewOp, Op, OpKind, Region, Result, Shape, Type, Types, Value};
use spirlow_ir::{Values, bail, limits};

use super::graph::{EXIT, Graph, Node};
use super::variables::Variables;
use crate::emit::{Emit, joined};
use crate::legalize::depth::too_deep;

/// How deeply branches nest. Past that, blocks follow each other, each under a test of the label.
const NESTING: usize = 24;

/// The jumps that have been made, but whose targets are not placed yet.
#[derive(Default)]
struct Jumps {
    /// Each target, with the number of its forward edges among them.
    targets: BTreeMap<Node, u32>,
    /// At run time, the target that this invocation waits for. One target alone needs none.
    label: Option<Value>,
}

impl Jumps {
    fn to(target: Node, edges: u32) -> Self {
        Self { targets: BTreeMap::from([(target, edges)]), label: None }
    }

    fn label(&self, b: &mut Builder<'_>) -> Value {
        let known =
            |b: &mut Builder<'_>| b.int(Type::I32, self.targets.keys().next().map_or(EXIT, |&only| only).into());
        self.label.filter(|_| self.targets.len() > 1).unwrap_or_else(|| known(b))
    }
}

/// A region that is built but for its terminator.
struct Arm {
    block: Block,
    assigned: FxHashMap<Value, Value>,
    /// The label that it leaves, if that was set in it.
    jumps: Jumps,
}

/// Where in the new regions a block is placed.
#[derive(Clone, Copy)]
struct Place {
    within: Option<Node>,
    depth: usize,
}

impl Place {
    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

struct Layout<'a> {
    b: Builder<'a>,
    graph: &'a Graph,
    variables: Variables,
    /// The variables for what the region returns.
    returned: Values,
    /// How many more values the new regions may yield.
    room: &'a mut usize,
}

/// Leaves `region` with one block, which ends with the terminator `exit` of values of these types.
pub(super) fn rebuild(
    cx: &Context,
    ir: &mut Ir,
    region: Region,
    graph: &Graph,
    (exit, types): (OpKind, &[Type]),
    room: &mut usize,
) -> Result<()> {
    let (entry, mut variables) = (graph.blocks()[0], Variables::of(ir, graph));
    let returned: Values = types.iter().map(|&ty| ir.placeholder(ty)).collect();
    returned.iter().for_each(|&name| variables.hold(name));
    ir.take_blocks(region);
    ir.push_block(region, entry);
    let b = Builder::new(cx, ir, entry, spirlow_ir::Loc::UNKNOWN);
    let mut layout = Layout { b, graph, variables, returned: returned.clone(), room };
    if graph.second_entry.is_some() {
        layout.dispatch()?;
    } else {
        let top = Place { within: None, depth: 0 };
        layout.sequence(Jumps::to(0, 0), top)?;
    }
    let results = layout.current(&returned);
    layout.b.effect(exit, &results);
    Ok(())
}

impl Layout<'_> {
    /// Places each block that all its jumps have reached, in order. Gives the jumps that are left.
    fn sequence(&mut self, mut waiting: Jumps, place: Place) -> Result<Jumps> {
        let graph = self.graph;
        let is_ready = |&(&node, &edges): &(&Node, &u32)| graph.is_ready(node, edges, place.within);
        let mut ready: BTreeSet<Node> = waiting.targets.iter().filter(is_ready).map(|target| *target.0).collect();
        while let Some(node) = ready.pop_first() {
            let reached = if waiting.targets.len() == 1 {
                waiting.targets.clear();
                self.node(node, place)?
            } else {
                self.guarded(node, &mut waiting, |this| {
                    let reached = this.node(node, place.deeper())?;
                    this.nested(reached, place.deeper())
                })?
            };
            waiting.label = reached.label;
            for (target, edges) in reached.targets {
                let total = waiting.targets.entry(target).or_default();
                *total += edges;
                ready.extend(graph.is_ready(target, *total, place.within).then_some(target));
            }
        }
        Ok(waiting)
    }

    fn nested(&mut self, waiting: Jumps, place: Place) -> Result<Jumps> {
        if place.depth < NESTING { self.sequence(waiting, place) } else { Ok(waiting) }
    }

    /// Runs `body` for the invocations that wait for `node`, which then is no longer among `waiting`. The label that
    /// it gives also speaks for the others.
    fn guarded(
        &mut self,
        node: Node,
        waiting: &mut Jumps,
        body: impl FnOnce(&mut Self) -> Result<Jumps>,
    ) -> Result<Jumps> {
        let label = waiting.label(&mut self.b);
        let is_next = self.waits_for(label, node);
        waiting.targets.remove(&node);
        let taken = self.arm(body)?;
        let skipped = self.arm(|_| Ok(Jumps::default()))?;
        self.close(scf::IF, is_next, &[], vec![taken, skipped], Some(label))
    }

    fn waits_for(&mut self, label: Value, node: Node) -> Value {
        let number = self.b.int(Type::I32, node.into());
        self.b.cmpi(IntPredicate::Eq, label, number)
    }

    /// Places a block, or the whole loop that it heads.
    fn node(&mut self, node: Node, place: Place) -> Result<Jumps> {
        if !self.graph.is_header(node) {
            return self.block(node, place);
        }
        let header = self.graph.blocks()[node as usize];
        if place.depth > limits::REGION_DEPTH {
            return Err(too_deep(self.b.ir.terminator(header).map_or(self.b.loc, |end| self.b.ir.loc(end))));
        }
        let carried: Values =
            self.b.ir.args(header).iter().copied().filter(|&arg| self.variables.is_needed(arg)).collect();
        self.repeat(&carried, |this| {
            let inside = Place { within: Some(node), ..place.deeper() };
            let reached = this.block(node, inside)?;
            let mut waiting = this.sequence(reached, inside)?;
            let label = waiting.label(&mut this.b);
            waiting.targets.remove(&node);
            Ok((this.waits_for(label, node), waiting))
        })
    }

    /// A loop that carries some variables. `trip` gives whether to go round again, and the jumps that leave the loop.
    fn repeat(&mut self, carried: &[Value], trip: impl FnOnce(&mut Self) -> Result<(Value, Jumps)>) -> Result<Jumps> {
        let (initial, home, mark) = (self.current(carried), self.b.block, self.variables.mark());
        let before = self.b.ir.new_block(&self.b.ir.types_of(carried));
        for (position, &name) in carried.iter().enumerate() {
            self.variables.hold(name);
            self.variables.set(name, self.b.ir.args(before)[position]);
        }
        self.b.block = before;
        let (again, mut exits) = trip(self)?;
        let next = self.current(carried);
        carried.iter().for_each(|&name| self.variables.release(name));
        let mut assigned: Vec<(Value, Value)> = self.variables.leave(mark).into_iter().collect();
        assigned.sort_unstable();
        let label = exits.label.filter(|_| exits.targets.len() > 1);
        let forwarded: Values = next.into_iter().chain(assigned.iter().map(|entry| entry.1)).chain(label).collect();
        self.spend(forwarded.len())?;
        self.b.effect(scf::CONDITION, &joined(&[again], &forwarded));

        self.b.block = home;
        let results = &self.b.ir.types_of(&forwarded);
        let after = self.b.region(results, scf::YIELD, |_, args| Values::from_slice(&args[..carried.len()]));
        let regions = &[self.b.ir.new_region(&[before]), after];
        let op = self.b.op(NewOp { operands: &initial, results, regions, ..NewOp::of(scf::WHILE) });
        let mut results = self.b.ir.results(op).skip(carried.len());
        assigned.into_iter().zip(results.by_ref()).for_each(|((name, _), result)| self.variables.set(name, result));
        exits.label = results.next();
        Ok(exits)
    }

    /// Runs an irreducible graph in one loop, whose each trip offers every block its turn.
    fn dispatch(&mut self) -> Result<()> {
        let flat = Place { within: None, depth: NESTING };
        let (first, label) = (self.block(0, flat)?.label(&mut self.b), self.b.ir.placeholder(Type::I32));
        self.variables.hold(label);
        self.variables.set(label, first);
        self.repeat(&self.variables.names(), |this| {
            let mut next = this.current(&[label])[0];
            for node in 1..this.graph.blocks().len() as Node {
                let mut waiting = Jumps { targets: BTreeMap::from([(node, 0), (EXIT, 0)]), label: Some(next) };
                next = this.guarded(node, &mut waiting, |this| this.block(node, flat))?.label.unwrap_or(next);
            }
            this.variables.set(label, next);
            let exit = this.b.int(Type::I32, EXIT.into());
            Ok((this.b.cmpi(IntPredicate::Ne, next, exit), Jumps::default()))
        })
        .map(drop)
    }

    /// Moves the ops of a block to the cursor, and makes the jumps of its terminator.
    fn block(&mut self, node: Node, place: Place) -> Result<Jumps> {
        let block = self.graph.blocks()[node as usize];
        self.variables.translate(self.b.ir, block);
        let mut ops = self.b.ir.take_ops(block);
        let Some(end) = ops.pop() else { return Ok(Jumps::default()) };
        ops.into_iter().for_each(|op| self.b.ir.push_op(self.b.block, op));
        self.b.loc = self.b.ir.loc(end);
        let edges: Vec<(Block, Values)> = self.b.ir.edges(end).map(|(to, passed)| (to, passed.into())).collect();
        match &edges[..] {
            [] => {
                // What cannot be reached may as well return, with any values.
                self.returned
                    .iter()
                    .zip(self.b.ir.operands(end))
                    .for_each(|(&name, &value)| self.variables.set(name, value));
                Ok(Jumps::to(EXIT, 0))
            }
            [(target, passed)] => {
                self.pass(*target, passed);
                Ok(self.jump(node, *target))
            }
            _ => self.branch(node, end, &edges, place.deeper()),
        }
    }

    fn pass(&mut self, target: Block, values: &[Value]) {
        self.b.ir.args(target).iter().zip(values).for_each(|(&arg, &value)| self.variables.set(arg, value));
    }

    fn jump(&self, from: Node, target: Block) -> Jumps {
        let target = self.graph.node(target).unwrap_or(EXIT);
        Jumps::to(target, (target > from).into())
    }

    fn branch(&mut self, node: Node, end: Op, edges: &[(Block, Values)], inside: Place) -> Result<Jumps> {
        // A block that is still to come has no use for the old values of its arguments, so the values of its first edge
        // can be passed before the branch. Then the other arms need not yield anything for them.
        let (mut seen, is_reducible) = (FxHashSet::default(), self.graph.second_entry.is_none());
        let is_early =
            |(to, _): &(Block, Values)| is_reducible && self.graph.node(*to) > Some(node) && seen.insert(*to);
        let early: Vec<bool> = edges.iter().map(is_early).collect();
        edges.iter().zip(&early).filter(|edge| *edge.1).for_each(|((target, passed), _)| self.pass(*target, passed));

        let mut arms = Vec::new();
        for ((target, passed), is_early) in edges.iter().zip(early) {
            arms.push(self.arm(|this| {
                if !is_early {
                    this.pass(*target, passed);
                }
                this.nested(this.jump(node, *target), inside)
            })?);
        }
        self.b.loc = self.b.ir.loc(end);
        let flag = self.b.ir.operand(end, 0);
        if self.b.ir.kind(end) == cf::COND_BR {
            return self.close(scf::IF, flag, &[], arms, None);
        }
        let (selector, cases) = self.selector(end, flag)?;
        let cases = self.b.cx.dense_array_attr(Type::I64, &cases);
        self.close(scf::INDEX_SWITCH, selector, &[(Name::CASES, cases)], arms, None)
    }

    /// The flag and the cases of a `cf.switch` as distinct indices, which may be as narrow as 32 bits.
    fn selector(&mut self, switch: Op, flag: Value) -> Result<(Value, Shape)> {
        let (ty, b) = (self.b.type_of(flag), &mut self.b);
        let Some(width) = b.cx.int_width(ty).filter(|&width| b.cx.int_type(width) == ty) else {
            bail!(b.loc, "'cf.switch' can only be lowered on a signless integer");
        };
        let cases = b.ir.attr(switch, Name::CASE_VALUES).and_then(|cases| b.cx.int_list(cases)).unwrap_or_default();
        if (2..=32).contains(&width) && cases.iter().collect::<FxHashSet<_>>().len() == cases.len() {
            return Ok((b.cast(arith::INDEX_CAST, flag, Type::INDEX), cases));
        }
        let mut position = b.index(-1);
        for (number, &case) in cases.iter().enumerate().rev() {
            let (case, number) = (b.int(ty, case), b.index(number as i64));
            let matches = b.cmpi(IntPredicate::Eq, flag, case);
            position = b.select(matches, number, position);
        }
        Ok((position, (0..cases.len() as i64).collect()))
    }

    fn arm(&mut self, body: impl FnOnce(&mut Self) -> Result<Jumps>) -> Result<Arm> {
        let (block, mark) = (self.b.ir.new_block(&[]), self.variables.mark());
        let home = std::mem::replace(&mut self.b.block, block);
        let jumps = body(self)?;
        self.b.block = home;
        Ok(Arm { block, assigned: self.variables.leave(mark), jumps })
    }

    /// Makes an op of some arms, which yields what any of them assigns. An arm with no jumps yields `old_label`.
    fn close(
        &mut self,
        kind: OpKind,
        selector: Value,
        attrs: &[spirlow_ir::NamedAttr],
        arms: Vec<Arm>,
        old_label: Option<Value>,
    ) -> Result<Jumps> {
        let names = arms.iter().flat_map(|arm| arm.assigned.keys()).copied();
        let names: BTreeSet<Value> = names.filter(|&name| self.variables.is_needed(name)).collect();
        self.spend(names.len().saturating_mul(arms.len()))?;
        let mut jumps = Jumps::default();
        for (&target, &edges) in arms.iter().flat_map(|arm| &arm.jumps.targets) {
            *jumps.targets.entry(target).or_default() += edges;
        }
        let has_label = old_label.is_some() || jumps.targets.len() > 1;

        let (home, mut regions) = (self.b.block, Vec::new());
        for Arm { block, assigned, jumps } in arms {
            self.b.block = block;
            let value = |name: &Value| assigned.get(name).copied().unwrap_or_else(|| self.current(&[*name])[0]);
            let mut yielded: Values = names.iter().map(value).collect();
            if has_label {
                yielded
                    .push(old_label.filter(|_| jumps.targets.is_empty()).unwrap_or_else(|| jumps.label(&mut self.b)));
            }
            self.b.effect(scf::YIELD, &yielded);
            regions.push(self.b.ir.new_region(&[block]));
        }
        self.b.block = home;
        let results: Types =
            names.iter().map(|&name| self.b.type_of(name)).chain(has_label.then_some(Type::I32)).collect();
        let op =
            self.b.op(NewOp { operands: &[selector], results: &results, attrs, regions: &regions, ..NewOp::of(kind) });
        let mut results = self.b.ir.results(op);
        names.into_iter().zip(results.by_ref()).for_each(|(name, result)| self.variables.set(name, result));
        jumps.label = results.next();
        Ok(jumps)
    }

    /// The values of variables here. One that no path has assigned is poison.
    fn current(&mut self, names: &[Value]) -> Values {
        let value = |&name: &Value| {
            self.variables.get(name).unwrap_or_else(|| self.b.value(ub::POISON, self.b.type_of(name), &[]))
        };
        names.iter().map(value).collect()
    }

    fn spend(&mut self, values: usize) -> Result<()> {
        let Some(left) = self.room.checked_sub(values) else {
            bail!(self.b.loc, "structuring these branches takes more than the limit of {} values", limits::ADDED_OPS);
        };
        *self.room = left;
        Ok(())
    }
}
