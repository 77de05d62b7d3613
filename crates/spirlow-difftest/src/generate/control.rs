//! Structured control flow and calls, carrying values and views.

use super::memory::View;
use super::{BOOL, Generator, INDEX, Scope, Ty, Val, list};
use crate::lane::Lane;

/// Something that control flow carries: a value, or a view of elements of that type.
#[derive(Clone, Copy)]
pub(super) struct Carried {
    value: Val,
    is_view: bool,
}

pub(super) fn names(carried: &[Carried]) -> String {
    list(carried.iter().map(|carried| carried.value))
}

pub(super) fn types(carried: &[Carried]) -> String {
    list(
        carried
            .iter()
            .map(|&Carried { value, is_view }| if is_view { View { value }.ty() } else { value.ty.to_string() }),
    )
}

pub(super) fn declarations(carried: &[Carried]) -> String {
    list(carried.chunks(1).map(|one| format!("{}: {}", names(one), types(one))))
}

impl Generator<'_> {
    /// New names for one or two things of random types.
    pub(super) fn signature(&mut self) -> Vec<Carried> {
        let one = |g: &mut Self| {
            let is_view = g.scope.has_memory && g.random.one_in(4);
            let ty = if is_view { Ty::scalar(g.random.choose(&g.lanes)) } else { g.any_type() };
            Carried { value: g.name(ty), is_view }
        };
        (0..1 + self.random.below(2)).map(|_| one(self)).collect()
    }

    pub(super) fn renamed(&mut self, like: &[Carried]) -> Vec<Carried> {
        like.iter().map(|&carried| Carried { value: self.name(carried.value.ty), ..carried }).collect()
    }

    pub(super) fn picked(&mut self, like: &[Carried]) -> Vec<Carried> {
        let pick = |&Carried { value, is_view }: &Carried| Carried {
            value: if is_view { self.pick_view(value.ty.lane).value } else { self.pick(value.ty) },
            is_view,
        };
        like.iter().map(pick).collect()
    }

    pub(super) fn offer_all(&mut self, carried: &[Carried]) {
        for &Carried { value, is_view } in carried {
            if is_view { self.offer_view(View { value }) } else { self.offer(value) }
        }
    }

    pub(super) fn results(&mut self, carried: &[Carried]) {
        carried.iter().filter(|carried| !carried.is_view).for_each(|carried| self.observe(carried.value));
        self.offer_all(carried);
    }

    /// Statements, and then `terminator` on things like `results`.
    fn body(&mut self, is_uniform: bool, args: &[Carried], terminator: &str, results: &[Carried]) {
        self.nested(is_uniform, |g| {
            g.offer_all(args);
            g.block(3);
            let yielded = g.picked(results);
            g.line(format_args!("{terminator} {} : {}", names(&yielded), types(&yielded)));
        });
    }

    pub(super) fn condition(&mut self) -> Val {
        let lane = self.any_lane();
        if self.random.one_in(4) { self.pick(BOOL) } else { self.comparison(Ty::scalar(lane)) }
    }

    pub(super) fn structured(&mut self) {
        let results = self.signature();
        let (defined, typed) = (names(&results), types(&results));
        match self.random.below(7) {
            0 | 1 => {
                let condition = self.condition();
                self.line(format_args!("{defined} = scf.if {condition} -> ({typed}) {{"));
                self.body(false, &[], "scf.yield", &results);
                self.line(format_args!("}} else {{"));
                self.body(false, &[], "scf.yield", &results);
                self.line(format_args!("}}"));
            }
            2 => {
                let any = self.pick(INDEX);
                let selector = self.with_number("arith.remui", any, 4.0);
                self.line(format_args!("{defined} = scf.index_switch {selector} -> {typed}"));
                for label in ["case 0", "case 2", "default"] {
                    self.line(format_args!("{label} {{"));
                    self.body(false, &[], "scf.yield", &results);
                    self.line(format_args!("}}"));
                }
            }
            3 | 4 => self.counted_loop(&results),
            5 => self.general_loop(&results),
            _ => self.call(&results, |g, results| {
                g.block(3);
                let returned = g.picked(results);
                g.line(format_args!("return {} : {}", names(&returned), types(&returned)));
            }),
        }
        self.results(&results);
    }

    fn counted_loop(&mut self, results: &[Carried]) {
        let (ty, is_uniform) =
            (Ty::scalar(self.random.choose(&[Lane::Index, Lane::Index, Lane::I8, Lane::I32])), self.random.one_in(2));
        // Bounds of eight bits lie at the top of their range, where the last step would wrap.
        let (base, step) = (if ty.lane == Lane::I8 { 120.0 } else { 0.0 }, self.random.choose(&[1.0, 2.0, 3.0]));
        let span = if is_uniform {
            let trips = self.random.below(6);
            self.number(ty, trips as f64)
        } else {
            let any = self.pick(ty);
            self.with_number("arith.andi", any, 7.0)
        };
        let (lower, upper, step) =
            (self.number(ty, base + 1.0), self.with_number("arith.addi", span, base), self.number(ty, step));
        let (counter, initial, args) = (self.name(ty), self.picked(results), self.renamed(results));
        let carried =
            list(args.iter().zip(&initial).map(|(arg, initial)| format!("{} = {}", arg.value, initial.value)));
        let head = format!("scf.for {counter} = {lower} to {upper} step {step} iter_args({carried})");
        self.line(format_args!("{} = {head} -> ({}) : {ty} {{", names(results), types(results)));
        self.body(
            is_uniform,
            &[&args[..], &[Carried { value: counter, is_view: false }]].concat(),
            "scf.yield",
            results,
        );
        self.line(format_args!("}}"));
    }

    fn general_loop(&mut self, results: &[Carried]) {
        let (initial, before, after) = (self.picked(results), self.renamed(results), self.renamed(results));
        let (fuel, [left, kept, spent]) = (self.number(INDEX, 3.0), [(); 3].map(|()| self.name(INDEX)));
        let carried =
            list(before.iter().zip(&initial).map(|(arg, initial)| format!("{} = {}", arg.value, initial.value)));
        let typed = format!("index, {}", types(results));
        self.line(format_args!(
            "{spent}, {} = scf.while ({left} = {fuel}, {carried}) : ({typed}) -> ({typed}) {{",
            names(results)
        ));
        self.nested(false, |g| {
            g.offer_all(&before);
            g.block(2);
            let (wanted, zero) = (g.condition(), g.number(INDEX, 0.0));
            let has_fuel = g.op(BOOL, format_args!("arith.cmpi ne, {left}, {zero} : index"));
            let (goes_on, passed) = (g.binary("arith.andi", wanted, has_fuel), g.picked(results));
            g.line(format_args!("scf.condition({goes_on}) {left}, {} : {typed}", names(&passed)));
        });
        self.line(format_args!("}} do {{"));
        self.line(format_args!("^bb0({kept}: index, {}):", declarations(&after)));
        self.nested(false, |g| {
            g.offer_all(&after);
            g.block(3);
            let (less, yielded) = (g.with_number("arith.subi", kept, 1.0), g.picked(results));
            g.line(format_args!("scf.yield {less}, {} : {typed}", names(&yielded)));
        });
        self.line(format_args!("}}"));
    }

    /// Calls a new function whose body `fill` writes. It sees only its arguments.
    pub(super) fn call(&mut self, results: &[Carried], fill: impl FnOnce(&mut Self, &[Carried])) {
        let more = self.signature();
        let passed = self.picked(&[results, &more].concat());
        let (args, name) = (self.renamed(&passed), format!("@helper{}_{}", self.number, self.names));
        let signature = format!("({}) -> ({})", types(&passed), types(results));
        self.line(format_args!("{} = func.call {name}({}) : {signature}", names(results), names(&passed)));

        let inner = Scope { depth: self.scope.depth + 1, ..Scope::default() };
        let (scope, text) = (std::mem::replace(&mut self.scope, inner), std::mem::take(&mut self.text));
        self.offer_all(&args);
        fill(self, results);
        let body = std::mem::replace(&mut self.text, text);
        self.helpers +=
            &format!("func.func private {name}({}) -> ({}) {{\n{body}}}\n", declarations(&args), types(results));
        self.scope = scope;
    }
}
