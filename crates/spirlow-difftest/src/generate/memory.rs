//! Views, loads and stores, atomics and workgroup memory.
//!
//! An invocation only sees its own row of a data buffer. The row after all those is shared, and is only ever updated
//! atomically, each column in one commutative way.

use std::fmt::{self, Display};

use super::{BOOL, COLUMNS, Generator, I32, INDEX, THREADS, Ty, Val, WORKGROUP};
use crate::lane::Lane;
use crate::random::mix;

/// A memref of one dynamic axis that is never empty, with a dynamic stride and offset.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) value: Val,
}

impl View {
    fn lane(self) -> Lane {
        self.value.ty.lane
    }

    pub(super) fn ty(self) -> String {
        format!("memref<?x{}, strided<[?], offset: ?>>", self.lane().name())
    }
}

impl Display for View {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(out)
    }
}

pub(super) fn data_type(lane: Lane) -> String {
    format!("memref<?x{}x{COLUMNS}x{}>", THREADS + 1, lane.name())
}

fn commutative_kinds(lane: Lane) -> [&'static str; COLUMNS] {
    match lane {
        Lane::F32 | Lane::F64 => ["addf", "maximumf", "minimumf", "addf", "maxnumf", "minnumf"],
        Lane::F16 | Lane::Bf16 => ["maximumf", "minimumf", "maxnumf", "minnumf", "maximumf", "minimumf"],
        Lane::I8 | Lane::I64 => ["addi", "muli", "maxu", "mins", "andi", "xori"],
        _ => ["addi", "muli", "minu", "maxs", "ori", "xori"],
    }
}

impl Generator<'_> {
    /// A value that differs between invocations, or one of the scalar arguments.
    pub(super) fn input(&mut self, lane: Lane) -> Val {
        let (stored, column) = (if lane == Lane::Index { Lane::I8 } else { lane }, self.random.below(COLUMNS));
        let loaded = match stored {
            Lane::I32 if self.random.one_in(6) => self.op(I32, format_args!("arith.addi %salt, %salt : i32")),
            Lane::I8 if self.random.one_in(6) => {
                self.op(Ty::scalar(stored), format_args!("arith.addi %small, %small : i8"))
            }
            _ => {
                let (column, name, ty) = (self.number(INDEX, column as f64), stored.name(), data_type(stored));
                self.op(Ty::scalar(stored), format_args!("memref.load %data_{name}[%case, %thread, {column}] : {ty}"))
            }
        };
        self.cast("arith.index_castui", loaded, lane)
    }

    pub(super) fn offer_view(&mut self, view: View) {
        self.scope.views.push((self.random.next(), view));
    }

    /// The invocation's own row, and the type that it has.
    fn own_row(&mut self, lane: Lane) -> (Val, String) {
        let (name, ty) = (lane.name(), format!("memref<{COLUMNS}x{}, strided<[1], offset: ?>>", lane.name()));
        let window = format!("[%case, %thread, 0] [1, 1, {COLUMNS}] [1, 1, 1]");
        (
            self.op(
                Ty::scalar(lane),
                format_args!("memref.subview %data_{name}{window} : {} to {ty}", data_type(lane)),
            ),
            ty,
        )
    }

    fn as_view(&mut self, memref: Val, ty: &str) -> View {
        let wanted = View { value: memref }.ty();
        let view = View { value: self.op(memref.ty, format_args!("memref.cast {memref} : {ty} to {wanted}")) };
        self.offer_view(view);
        view
    }

    pub(super) fn pick_view(&mut self, lane: Lane) -> View {
        let salt = self.random.next();
        let found =
            self.scope.views.iter().filter(|(_, view)| view.lane() == lane).max_by_key(|(key, _)| mix(*key, salt));
        found.map(|found| found.1).unwrap_or_else(|| {
            let (row, ty) = self.own_row(lane);
            self.as_view(row, &ty)
        })
    }

    fn length(&mut self, view: View) -> Val {
        let axis = self.number(INDEX, 0.0);
        self.op(INDEX, format_args!("memref.dim {view}, {axis} : {}", view.ty()))
    }

    fn index_into(&mut self, view: View) -> Val {
        let (any, length) = (self.pick(INDEX), self.length(view));
        self.binary("arith.remui", any, length)
    }

    pub(super) fn memory(&mut self) {
        let lane = self.random.choose(&self.lanes);
        let (ty, choice) = (Ty::scalar(lane), self.random.below(16));
        match choice {
            0 => return self.shared_atomic(lane),
            1 | 2 if self.scope.is_uniform => return self.exchange(lane),
            3 => return self.reshaped(lane),
            // One variable stands for an allocation, so none is made where a loop could carry it on.
            4 if self.scope.depth == 0 => return self.scratch(lane),
            _ => {}
        }
        let view = self.pick_view(lane);
        let (memref, index) = (view.ty(), self.index_into(view));
        match choice {
            5 | 6 => {
                let (length, step) = (self.length(view), self.random.choose(&[1.0, 2.0]));
                let left = self.binary("arith.subi", length, index);
                let (size, step) = (self.with_number("arith.ceildivui", left, step), self.number(INDEX, step));
                let value = self
                    .op(ty, format_args!("memref.subview {view}[{index}] [{size}] [{step}] : {memref} to {memref}"));
                self.offer_view(View { value });
            }
            7 => {
                let ((row, row_type), condition) = (self.own_row(lane), self.pick(BOOL));
                let other = self.as_view(row, &row_type);
                let value = self.op(ty, format_args!("arith.select {condition}, {view}, {other} : {memref}"));
                self.offer_view(View { value });
            }
            8 | 9 => self.transfer(view, index),
            10 => self.private_atomic(view, index),
            11..=13 => {
                let value = self.pick(ty);
                self.line(format_args!("memref.store {value}, {view}[{index}] : {memref}"));
            }
            _ => {
                let value = self.op(ty, format_args!("memref.load {view}[{index}] : {memref}"));
                self.result(value);
            }
        }
    }

    fn scratch(&mut self, lane: Lane) {
        let ((row, row_type), ty) = (self.own_row(lane), format!("memref<{COLUMNS}x{}>", lane.name()));
        let scratch = self.op(Ty::scalar(lane), format_args!("memref.alloca() : {ty}"));
        self.line(format_args!("memref.copy {row}, {scratch} : {row_type} to {ty}"));
        let copy = self.as_view(scratch, &ty);
        // A choice between two buffers, which hold the same until one is written.
        if self.random.one_in(2) {
            let (row, condition, memref) = (self.as_view(row, &row_type), self.pick(BOOL), copy.ty());
            let value = self.op(copy.value.ty, format_args!("arith.select {condition}, {copy}, {row} : {memref}"));
            let (index, stored) = (self.index_into(View { value }), self.pick(value.ty));
            self.line(format_args!("memref.store {stored}, {value}[{index}] : {memref}"));
            self.offer_view(View { value });
        }
    }

    /// A column of the row seen as two by three.
    fn reshaped(&mut self, lane: Lane) {
        let ((row, row_type), name) = (self.own_row(lane), lane.name());
        let (grid_type, column_type) = (
            format!("memref<2x3x{name}, strided<[3, 1], offset: ?>>"),
            format!("memref<2x{name}, strided<[3], offset: ?>>"),
        );
        let grid = self.op(
            row.ty,
            format_args!("memref.expand_shape {row} [[0, 1]] output_shape [2, 3] : {row_type} into {grid_type}"),
        );
        if self.random.one_in(3) {
            let flat =
                self.op(row.ty, format_args!("memref.collapse_shape {grid} [[0, 1]] : {grid_type} into {row_type}"));
            self.as_view(flat, &row_type);
        } else {
            let any = self.pick(INDEX);
            let at = self.with_number("arith.remui", any, 3.0);
            let column = self.op(
                row.ty,
                format_args!("memref.subview {grid}[0, {at}] [2, 1] [1, 1] : {grid_type} to {column_type}"),
            );
            self.as_view(column, &column_type);
        }
    }

    fn transfer(&mut self, view: View, index: Val) {
        let Some(ty) = Ty::row(view.lane(), self.random.choose(&[1, 2, 4, 5, 8])) else { return };
        let (memref, is_masked) = (view.ty(), self.random.one_in(3));
        let mask = if is_masked { format!(", {}", self.pick(ty.of(Lane::I1))) } else { String::new() };
        if self.random.one_in(2) {
            let value = self.pick(ty);
            self.line(format_args!("vector.transfer_write {value}, {view}[{index}]{mask} : {ty}, {memref}"));
        } else {
            let padding = self.pick(Ty::scalar(ty.lane));
            let value =
                self.op(ty, format_args!("vector.transfer_read {view}[{index}], {padding}{mask} : {memref}, {ty}"));
            self.result(value);
        }
    }

    fn shared_atomic(&mut self, lane: Lane) {
        let (column, value) = (self.random.below(COLUMNS), self.pick(Ty::scalar(lane)));
        let (kind, name, ty) = (commutative_kinds(lane)[column], lane.name(), data_type(lane));
        let (row, column) = (self.number(INDEX, THREADS as f64), self.number(INDEX, column as f64));
        self.op(
            value.ty,
            format_args!(
                "memref.atomic_rmw {kind} {value}, %data_{name}[%case, {row}, {column}] : ({name}, {ty}) -> {name}"
            ),
        );
    }

    /// On the invocation's own memory, where the old value is known.
    fn private_atomic(&mut self, view: View, index: Val) {
        let (lane, memref) = (view.lane(), view.ty());
        let (value, name) = (self.pick(Ty::scalar(lane)), lane.name());
        let old = if self.random.one_in(2) {
            let kind = self.random.choose(&commutative_kinds(lane));
            let kind = if kind == "addf" { "assign" } else { kind };
            self.op(
                value.ty,
                format_args!("memref.atomic_rmw {kind} {value}, {view}[{index}] : ({name}, {memref}) -> {name}"),
            )
        } else {
            let (old, current) = (
                self.op(value.ty, format_args!("memref.generic_atomic_rmw {view}[{index}] : {memref} {{")),
                self.name(value.ty),
            );
            self.line(format_args!("^bb0({current}: {name}):"));
            self.nested(false, |g| {
                let new = g.binary(if lane.is_float() { "arith.subf" } else { "arith.subi" }, current, value);
                let new = g.tame(new);
                g.line(format_args!("memref.atomic_yield {new} : {name}"));
            });
            self.line(format_args!("}}"));
            old
        };
        self.result(old);
    }

    /// Passes a value to a neighbour through workgroup memory, or reduces it over the workgroup.
    fn exchange(&mut self, lane: Lane) {
        let (value, name) = (self.pick(Ty::scalar(lane)), lane.name());
        if matches!(lane, Lane::I8 | Lane::I16 | Lane::I32 | Lane::I64) && self.random.one_in(3) {
            let kind = self.random.choose(&["add", "mul", "minsi", "maxui", "xor"]);
            let reduced =
                self.op(value.ty, format_args!("gpu.all_reduce {kind} {value} uniform {{}} : ({name}) -> {name}"));
            return self.result(reduced);
        }
        let ty = format!("memref<{WORKGROUP}x{name}, #gpu.address_space<workgroup>>");
        let (shared, own) =
            (self.op(value.ty, format_args!("memref.alloc() : {ty}")), self.op(INDEX, format_args!("gpu.thread_id x")));
        self.line(format_args!("memref.store {value}, {shared}[{own}] : {ty}"));
        self.line(format_args!("gpu.barrier"));
        let any = self.pick(INDEX);
        let other = self.with_number("arith.remui", any, WORKGROUP as f64);
        let received = self.op(value.ty, format_args!("memref.load {shared}[{other}] : {ty}"));
        self.line(format_args!("gpu.barrier"));
        self.result(received);
    }
}
