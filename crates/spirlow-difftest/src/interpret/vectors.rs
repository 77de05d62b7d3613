//! Vectors are their lanes in row-major order.

use spirlow_dialects::vector::CombiningKind;
use spirlow_dialects::{op_name, vector};
use spirlow_ir::{DYNAMIC, Name, Op};

use super::Invocation;
use super::numbers::combine;

impl Invocation<'_> {
    pub(super) fn vector(&self, op: Op) -> Vec<u64> {
        let (cx, ir, operands) = (self.cx, self.ir, self.ir.operands(op));
        let (first, count) =
            (self.lanes(operands[0]), cx.as_vector(ir.result_type(op)).map_or(1, |vector| vector.lanes()));
        let all = || operands.iter().flat_map(|&operand| self.lanes(operand)).copied();
        match ir.kind(op) {
            vector::FROM_ELEMENTS | vector::SHAPE_CAST => all().collect(),
            vector::BROADCAST => all().cycle().take(count).collect(),
            vector::EXTRACT => vec![first[self.position(op, 0)]],
            vector::INSERT => {
                let mut lanes = self.lanes(operands[1]).to_vec();
                lanes[self.position(op, 1)] = first[0];
                lanes
            }
            vector::SHUFFLE => self.list(op, "mask").iter().filter_map(|&lane| all().nth(lane as usize)).collect(),
            vector::EXTRACT_STRIDED_SLICE => first[self.list(op, "offsets")[0] as usize..][..count].to_vec(),
            vector::TRANSPOSE => {
                let rows = cx.shape(ir.operand_type(op, 0)).map_or(1, |shape| shape[0] as usize);
                (0..count).map(|lane| first[lane % rows * (count / rows) + lane / rows]).collect()
            }
            vector::REDUCTION => {
                let kind = CombiningKind::of(cx, ir, op, Name::KIND).expect("a reduction has a kind").name();
                all().reduce(|x, y| combine(kind, self.lane(operands[0]), x, y)).into_iter().collect()
            }
            vector::BITCAST => {
                let (from, to) = (self.lane(operands[0]).width(), self.lane(ir.result(op)).width());
                let bits: Vec<u64> = first.iter().flat_map(|lane| (0..from).map(move |bit| lane >> bit & 1)).collect();
                bits.chunks(to as usize).map(|bits| bits.iter().rev().fold(0, |lane, bit| lane << 1 | bit)).collect()
            }
            kind => panic!("the interpreter has no '{}'", op_name(cx, kind)),
        }
    }

    /// The lane that `op` names in its operand `vector`.
    fn position(&self, op: Op, vector: usize) -> usize {
        let mut computed = self.ir.operands(op)[vector + 1..].iter().map(|&index| self.scalar(index) as i64);
        let shape = self.cx.shape(self.ir.operand_type(op, vector)).unwrap_or_default();
        let indices = self
            .list(op, "static_position")
            .into_iter()
            .filter_map(|at| if at == DYNAMIC { computed.next() } else { Some(at) });
        indices.zip(shape).fold(0, |lane, (index, size)| lane * size + index) as usize
    }
}
