//! The rules of the `tensor` ops.

use spirlow_dialects::tensor;
use spirlow_ir::{Result, TypeKind};

use super::{dynamic_count, may_all_equal};
use crate::subject::{Subject, ensure};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    let count = s.operands().len();
    let sizes = |found| s.expect_count("dynamic sizes", found, dynamic_count(s.shape(s.result_type())));
    match s.kind() {
        tensor::EXTRACT => s.expect_indices(s.operand_type(0), count - 1),
        tensor::INSERT => s.expect_indices(s.result_type(), count - 2),
        tensor::EMPTY => sizes(count),
        tensor::SPLAT => sizes(count - 1),
        tensor::FROM_ELEMENTS => {
            let elements = s
                .shape(s.result_type())
                .iter()
                .try_fold(1usize, |product, &size| product.checked_mul(usize::try_from(size).ok()?));
            ensure!(s, elements == Some(count), "needs one operand for each element of a static shape");
            Ok(())
        }
        tensor::DIM => {
            ensure!(s, s.cx.shape(s.operand_type(0)) != Some(&[]), "cannot measure a tensor of rank 0");
            Ok(())
        }
        tensor::CAST => {
            let (from, to) = (s.operand_type(0), s.result_type());
            let agree = match (s.cx.ty(from), s.cx.ty(to)) {
                (TypeKind::Tensor { shape: Some(a), .. }, TypeKind::Tensor { shape: Some(b), .. }) => {
                    may_all_equal(a, b)
                }
                _ => true,
            };
            let compatible = agree && s.cx.element_type(from) == s.cx.element_type(to);
            ensure!(s, compatible, "cannot cast '{}' to '{}'", s.spell(from), s.spell(to));
            Ok(())
        }
        _ => Ok(()),
    }
}
