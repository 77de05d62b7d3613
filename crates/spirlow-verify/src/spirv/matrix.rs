//! The shapes of matrix products, and cooperative matrices.

use spirlow_dialects::spv;
use spirlow_dialects::spv::classes::{is_integer, is_scalar, lanes};
use spirlow_ir::{CooperativeMatrixType, Result, Type, TypeKind};
use spirv::{CooperativeMatrixUse, MemoryAccess};

use super::memory;
use crate::subject::{Subject, ensure, refuse};

#[derive(Clone, Copy, PartialEq)]
struct Grid {
    rows: u32,
    columns: u32,
    element: Type,
}

impl Grid {
    /// A vector is one column.
    fn of(s: &Subject<'_>, ty: Type) -> Self {
        let (column, columns) = match *s.cx.ty(ty) {
            TypeKind::Matrix { column, columns } => (column, columns),
            _ => (ty, 1),
        };
        Self { rows: lanes(s.cx, column), columns, element: s.cx.lane_type(column) }
    }

    fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, ..self }
    }
}

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    let (operand, result) = (|index| Grid::of(s, s.operand_type(index)), || Grid::of(s, s.result_type()));
    match s.kind() {
        spv::MatrixTimesMatrix | spv::MatrixTimesVector => product(s, operand(0), operand(1), result()),
        spv::VectorTimesMatrix => product(s, operand(0).transposed(), operand(1), result().transposed()),
        spv::Transpose => {
            ensure!(s, result() == operand(0).transposed(), "result must be its operand with rows and columns swapped");
            Ok(())
        }
        spv::KHRCooperativeMatrixLength => {
            let ty = s.attr("cooperative_matrix_type").and_then(|attr| s.cx.type_value(attr));
            cooperative(s, ty.unwrap_or(Type::NONE)).map(drop)
        }
        spv::KHRCooperativeMatrixLoad => access(s, MemoryAccess::MAKE_POINTER_AVAILABLE, "MakePointerAvailable"),
        spv::KHRCooperativeMatrixStore => access(s, MemoryAccess::MAKE_POINTER_VISIBLE, "MakePointerVisible"),
        spv::KHRCooperativeMatrixMulAdd => multiply_add(s),
        _ => Ok(()),
    }
}

fn product(s: &Subject<'_>, left: Grid, right: Grid, result: Grid) -> Result<()> {
    ensure!(s, left.element == right.element && left.element == result.element, "must keep to one element type");
    ensure!(s, left.columns == right.rows, "multiplies {} columns by {} rows", left.columns, right.rows);
    ensure!(
        s,
        (result.rows, result.columns) == (left.rows, right.columns),
        "gives {} x {} elements, but its result has {} x {}",
        left.rows,
        right.columns,
        result.rows,
        result.columns
    );
    Ok(())
}

fn cooperative(s: &Subject<'_>, ty: Type) -> Result<CooperativeMatrixType> {
    match s.cx.ty(ty) {
        TypeKind::CooperativeMatrix(matrix) => Ok(*matrix),
        _ => refuse!(s, "needs a cooperative matrix type, but got '{}'", s.spell(ty)),
    }
}

fn access(s: &Subject<'_>, forbidden: MemoryAccess, name: &str) -> Result<()> {
    let pointee = s.pointer(s.operand_type(0)).0;
    let is_plain = is_scalar(s.cx, pointee) || s.cx.as_vector(pointee).is_some();
    ensure!(s, is_plain, "pointer must point to a scalar or a vector, but points to '{}'", s.spell(pointee));
    ensure!(s, !memory::access(s, "memory_operand", "alignment")?.contains(forbidden), "cannot be '{name}'");
    Ok(())
}

fn multiply_add(s: &Subject<'_>) -> Result<()> {
    use CooperativeMatrixUse::{MatrixAKHR, MatrixAccumulatorKHR, MatrixBKHR};
    let operand = |index| cooperative(s, s.operand_type(index));
    let (a, b, c) = (operand(0)?, operand(1)?, operand(2)?);
    let uses = (a.usage, b.usage, c.usage) == (MatrixAKHR, MatrixBKHR, MatrixAccumulatorKHR);
    ensure!(s, uses, "operands must be of use 'MatrixA', 'MatrixB' and 'MatrixAcc', in that order");
    ensure!(s, a.scope == b.scope && a.scope == c.scope, "matrices must all have one scope");
    for (name, first, second) in [('M', a.rows, c.rows), ('N', b.columns, c.columns), ('K', a.columns, b.rows)] {
        ensure!(s, first == second, "matrices disagree on dimension '{name}': {first} and {second}");
    }
    let integers = [a, b, c].iter().all(|matrix| is_integer(s.cx, matrix.element));
    ensure!(s, integers || s.attr("matrix_operands").is_none(), "takes matrix operands only on matrices of integers");
    Ok(())
}
