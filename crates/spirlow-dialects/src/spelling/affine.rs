//! Affine expressions, maps and sets, and the aliases that stand for them.

use spirlow_ir::{AffineExpr, AffineMap, AffineOp, Attr, AttrKind, EntityMap};

use super::Speller;

/// A leaf of an affine expression.
#[derive(Clone, Copy)]
pub enum AffineInput {
    Dim(u32),
    Symbol(u32),
}

/// The maps and the sets that were spelled as `#map`, `#map1`, `#set` and so on, each in order of first use.
#[derive(Default)]
pub struct Aliases {
    numbers: EntityMap<Attr, usize>,
    maps: Vec<Attr>,
    sets: Vec<Attr>,
}

type SpellInput<'a, 'cx> = &'a dyn Fn(&mut Speller<'cx>, AffineInput);

impl<'cx> Speller<'cx> {
    /// Spells a line for each alias used so far, and ends the use of aliases.
    pub fn alias_definitions(&mut self) {
        let Some(aliases) = self.aliases.take() else { return };
        for (stem, attrs) in [("#map", aliases.maps), ("#set", aliases.sets)] {
            for (number, attr) in attrs.into_iter().enumerate() {
                self.alias(stem, number);
                self.text(" = ");
                self.affine_attr(attr);
                self.text("\n");
            }
        }
    }

    fn alias(&mut self, stem: &str, number: usize) {
        self.text(stem);
        if number > 0 {
            self.unsigned(number as u64);
        }
    }

    pub(super) fn affine_attr(&mut self, attr: Attr) {
        let kind = self.cx.attr(attr);
        if let Some(aliases) = &mut self.aliases {
            let is_map = matches!(kind, AttrKind::AffineMap(_));
            let (stem, used) = if is_map { ("#map", &mut aliases.maps) } else { ("#set", &mut aliases.sets) };
            let number = aliases.numbers.get(attr).unwrap_or_else(|| {
                used.push(attr);
                used.len() - 1
            });
            aliases.numbers.insert(attr, number);
            return self.alias(stem, number);
        }
        let numbered: SpellInput<'_, 'cx> = &|speller, input| match input {
            AffineInput::Dim(index) => write!(speller, "d{index}"),
            AffineInput::Symbol(index) => write!(speller, "s{index}"),
        };
        match kind {
            AttrKind::AffineMap(map) => {
                self.affine_inputs("affine_map", map);
                self.text(" -> (");
                self.list(&map.results, |speller, result| speller.affine_expr(result, numbered));
            }
            AttrKind::IntegerSet(set) => {
                self.affine_inputs("affine_set", &set.map);
                self.text(" : (");
                self.list(set.map.results.iter().zip(&set.equalities), |speller, (result, &equality)| {
                    speller.affine_expr(result, numbered);
                    speller.text(if equality { " == 0" } else { " >= 0" });
                });
            }
            _ => return,
        }
        self.text(")>");
    }

    fn affine_inputs(&mut self, keyword: &str, map: &AffineMap) {
        write!(self, "{keyword}<(");
        self.list(0..map.dims, |speller, index| write!(speller, "d{index}"));
        self.text(")");
        if map.symbols > 0 {
            self.text("[");
            self.list(0..map.symbols, |speller, index| write!(speller, "s{index}"));
            self.text("]");
        }
    }

    /// An expression whose dimensions and symbols `input` spells.
    pub fn affine_expr(&mut self, expr: &AffineExpr, input: SpellInput<'_, 'cx>) {
        use AffineExpr::{Binary, Constant, Dim, Symbol};
        let (op, [lhs, rhs]) = match expr {
            Dim(index) => return input(self, AffineInput::Dim(*index)),
            Symbol(index) => return input(self, AffineInput::Symbol(*index)),
            Constant(value) => return self.signed(*value),
            Binary(op, sides) => (*op, &**sides),
        };
        let operator = match op {
            AffineOp::Add => {
                self.affine_expr(lhs, input);
                return self.affine_summand(rhs, input);
            }
            AffineOp::Mul if *rhs == Constant(-1) => {
                self.text("-");
                return self.affine_factor(lhs, input);
            }
            AffineOp::Mul => " * ",
            AffineOp::Mod => " mod ",
            AffineOp::FloorDiv => " floordiv ",
            AffineOp::CeilDiv => " ceildiv ",
        };
        self.affine_factor(lhs, input);
        self.text(operator);
        self.affine_factor(rhs, input);
    }

    /// The right side of a sum with its sign, which is a minus where the side is negated.
    fn affine_summand(&mut self, summand: &AffineExpr, input: SpellInput<'_, 'cx>) {
        use AffineExpr::{Binary, Constant};
        let (sign, term) = match summand {
            Constant(value) if (i64::MIN + 1..0).contains(value) => return write!(self, " - {}", -value),
            Binary(AffineOp::Mul, sides) => match sides[1] {
                Constant(-1) => (" - ", &sides[0]),
                Constant(factor) if (i64::MIN + 1..0).contains(&factor) => {
                    self.text(" - ");
                    self.affine_factor(&sides[0], input);
                    return write!(self, " * {}", -factor);
                }
                _ => (" + ", summand),
            },
            _ => (" + ", summand),
        };
        self.text(sign);
        match term {
            Binary(AffineOp::Add, _) if sign == " - " => self.affine_factor(term, input),
            _ => self.affine_expr(term, input),
        }
    }

    fn affine_factor(&mut self, expr: &AffineExpr, input: SpellInput<'_, 'cx>) {
        let compound = matches!(expr, AffineExpr::Binary(..));
        self.text(if compound { "(" } else { "" });
        self.affine_expr(expr, input);
        self.text(if compound { ")" } else { "" });
    }
}
