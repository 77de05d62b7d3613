//! The `vector` and `gpu` dialects, against values computed here.

mod batch;
mod folds;
mod groups;
mod matrices;
mod movement;
mod transfers;

pub fn add(suite: &mut crate::harness::Suite) {
    movement::add(suite);
    folds::add(suite);
    transfers::add(suite);
    groups::add(suite);
    matrices::add(suite);
}
