//! Not written yet: conversion refuses what this pass would remove.

use spirlow_ir::{Context, Ir, Op, Result};

use crate::convert::TypeConverter;

pub(crate) fn run(_cx: &Context, _ir: &mut Ir, _module: Op, _types: &TypeConverter<'_>) -> Result<()> {
    Ok(())
}
