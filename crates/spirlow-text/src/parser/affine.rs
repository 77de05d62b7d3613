//! Affine expressions, in maps, in sets, and over SSA values.

use rustc_hash::FxHashMap;
use spirlow_ir::AffineExpr::{Binary, Constant, Dim, Symbol};
use spirlow_ir::{AffineExpr, AffineMap, AffineOp, Attr, AttrKind, IntegerSet, Loc, Result, bail};

use super::{Operands, Parser};

/// The dimensions and symbols that expressions may name.
#[derive(Default)]
pub(crate) struct AffineInputs<'a> {
    names: FxHashMap<(&'a str, u32), AffineExpr>,
    pub dims: Operands,
    pub symbols: Operands,
    /// They were listed by name before the expressions, so SSA values are none of them.
    listed: bool,
}

/// An expression with the depth of its tree.
type Tree = (AffineExpr, usize);

impl<'a> Parser<'a> {
    /// What follows the keyword `affine_map` or `affine_set`.
    pub(super) fn affine_attr(&mut self, keyword: &str) -> Result<Attr> {
        let mut inputs = AffineInputs { listed: true, ..AffineInputs::default() };
        self.expect("<")?;
        let dims = self.declare_inputs(&mut inputs, "(", ")", Dim)?;
        let symbols = if self.at("[") { self.declare_inputs(&mut inputs, "[", "]", Symbol)? } else { 0 };
        let mut map = AffineMap { dims, symbols, results: Vec::new() };
        let kind = if keyword == "affine_map" {
            self.expect("->")?;
            self.list("(", ")", |p| p.affine_expr(&mut inputs).map(|result| map.results.push(result)))?;
            AttrKind::AffineMap(map)
        } else {
            let mut set = IntegerSet { map, equalities: Vec::new() };
            self.expect(":")?;
            self.list("(", ")", |p| p.constraint(&mut inputs, &mut set))?;
            if set.equalities.is_empty() {
                set.map.results.push(Constant(0));
                set.equalities.push(true);
            }
            AttrKind::IntegerSet(set)
        };
        self.expect(">").map(|()| self.cx.intern_attr(kind))
    }

    fn declare_inputs(
        &mut self,
        inputs: &mut AffineInputs<'a>,
        open: &str,
        close: &str,
        leaf: fn(u32) -> AffineExpr,
    ) -> Result<u32> {
        let mut count = 0;
        self.list(open, close, |p| {
            let (loc, Some(name)) = (p.loc(), p.optional_keyword()) else { return p.expected("bare identifier") };
            if inputs.names.insert((name, 0), leaf(count)).is_some() {
                bail!(loc, "redefinition of identifier '{name}'");
            }
            count += 1;
            Ok(())
        })?;
        Ok(count)
    }

    fn constraint(&mut self, inputs: &mut AffineInputs<'a>, set: &mut IntegerSet) -> Result<()> {
        let (loc, lhs) = (self.loc(), self.sum(inputs)?);
        let Some(relation) = [">=", "<=", "=="].into_iter().find(|relation| self.eat(relation)) else {
            return self.error("expected '== affine-expr' or '>= affine-expr' at end of affine constraint");
        };
        let rhs = self.sum(inputs)?;
        let (larger, smaller) = if relation == "<=" { (rhs, lhs) } else { (lhs, rhs) };
        let smaller = self.negate(smaller, loc)?;
        set.map.results.push(self.combine(AffineOp::Add, larger, smaller, loc)?.0);
        set.equalities.push(relation == "==");
        Ok(())
    }

    /// `[%i + 1, symbol(%n)]` as a map, with its operands: the dimensions, then the symbols.
    pub fn affine_map_of_values(&mut self, open: &str, close: &str) -> Result<(Attr, Operands)> {
        let (mut inputs, mut results) = (AffineInputs::default(), Vec::new());
        self.list(open, close, |p| p.affine_expr(&mut inputs).map(|result| results.push(result)))?;
        let map = AffineMap { dims: inputs.dims.len() as u32, symbols: inputs.symbols.len() as u32, results };
        inputs.dims.append(&mut inputs.symbols);
        Ok((self.cx.intern_attr(AttrKind::AffineMap(map)), inputs.dims))
    }

    /// One expression. The SSA values that it is the first to use are added to `inputs`.
    pub fn affine_expr(&mut self, inputs: &mut AffineInputs<'a>) -> Result<AffineExpr> {
        Ok(self.sum(inputs)?.0)
    }

    fn sum(&mut self, inputs: &mut AffineInputs<'a>) -> Result<Tree> {
        let mut sum = self.product(inputs)?;
        loop {
            let loc = self.loc();
            let term = if self.eat("+") {
                self.product(inputs)?
            } else if self.eat("-") {
                self.product(inputs).and_then(|term| self.negate(term, loc))?
            } else {
                return Ok(sum);
            };
            sum = self.combine(AffineOp::Add, sum, term, loc)?;
        }
    }

    fn product(&mut self, inputs: &mut AffineInputs<'a>) -> Result<Tree> {
        const OPERATORS: [(&str, AffineOp); 4] = [
            ("*", AffineOp::Mul),
            ("mod", AffineOp::Mod),
            ("floordiv", AffineOp::FloorDiv),
            ("ceildiv", AffineOp::CeilDiv),
        ];
        let mut product = self.factor(inputs)?;
        loop {
            let loc = self.loc();
            let Some((word, op)) = OPERATORS.into_iter().find(|(word, _)| self.eat(word)) else { return Ok(product) };
            let factor = self.factor(inputs)?;
            if factor.0.uses_dims() && op != AffineOp::Mul {
                bail!(loc, "non-affine expression: right operand of {word} has to be either a constant or symbolic");
            } else if factor.0.uses_dims() && product.0.uses_dims() {
                bail!(
                    loc,
                    "non-affine expression: at least one of the multiply operands has to be constant or symbolic"
                );
            }
            product = self.combine(op, product, factor, loc)?;
        }
    }

    fn factor(&mut self, inputs: &mut AffineInputs<'a>) -> Result<Tree> {
        let loc = self.loc();
        if self.eat("-") {
            self.nested(|p| p.factor(inputs)).and_then(|factor| self.negate(factor, loc))
        } else if self.eat("(") {
            let sum = self.nested(|p| p.sum(inputs))?;
            self.expect(")").map(|()| sum)
        } else {
            self.leaf(inputs).map(|leaf| (leaf, 0))
        }
    }

    fn leaf(&mut self, inputs: &mut AffineInputs<'a>) -> Result<AffineExpr> {
        let loc = self.loc();
        if self.peek().is_ascii_digit() {
            return self.integer().map(Constant);
        } else if inputs.listed {
            let Some(name) = self.optional_keyword() else { return self.error("expected affine expression") };
            let Some(input) = inputs.names.get(&(name, 0)) else { bail!(loc, "use of undeclared identifier '{name}'") };
            return Ok(input.clone());
        }
        let is_symbol = self.eat("symbol");
        if is_symbol {
            self.expect("(")?;
        }
        let operand = self.operand()?;
        if is_symbol {
            self.expect(")")?;
        }
        let input = inputs.names.entry(self.operand_identity(operand)?).or_insert_with(|| {
            let list = if is_symbol { &mut inputs.symbols } else { &mut inputs.dims };
            list.push(operand);
            (if is_symbol { Symbol } else { Dim })(list.len() as u32 - 1)
        });
        Ok(input.clone())
    }

    fn negate(&mut self, tree: Tree, loc: Loc) -> Result<Tree> {
        self.combine(AffineOp::Mul, tree, (Constant(-1), 0), loc)
    }

    fn combine(&mut self, op: AffineOp, lhs: Tree, rhs: Tree, loc: Loc) -> Result<Tree> {
        let depth = lhs.1.max(rhs.1) + 1;
        self.reach_depth(self.aliases.depth + depth, loc)?;
        Ok((simplified(op, lhs.0, rhs.0), depth))
    }
}

/// Folds constants and keeps them on the right, so that `d0 * 1 + 0` is the identity and `2 * d0` is `d0 * 2`.
fn simplified(op: AffineOp, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr {
    use AffineOp::{Add, CeilDiv, FloorDiv, Mul};
    let commutes = matches!(op, Add | Mul);
    match (lhs, rhs) {
        (Constant(a), Constant(b)) if let Some(value) = op.apply(a, b) => Constant(value),
        (lhs @ Constant(_), rhs @ (Dim(_) | Symbol(_) | Binary(..))) if commutes => simplified(op, rhs, lhs),
        (lhs, rhs) if commutes && rhs.uses_dims() && !lhs.uses_dims() => simplified(op, rhs, lhs),
        (lhs, Constant(0)) if op == Add => lhs,
        (_, Constant(0)) if op == Mul => Constant(0),
        (lhs, Constant(1)) if matches!(op, Mul | FloorDiv | CeilDiv) => lhs,
        (Binary(inner, sides), Constant(b))
            if commutes
                && inner == op
                && let Constant(a) = sides[1]
                && let Some(value) = op.apply(a, b) =>
        {
            let [lhs, _] = *sides;
            simplified(op, lhs, Constant(value))
        }
        (lhs, rhs) => Binary(op, Box::new([lhs, rhs])),
    }
}
