//! The pipeline on the IR. It does not know the source, so that `compile` can run it on borrowed text.

use std::borrow::Cow;

use spirlow_dialects::{builtin, family, gpu, spv};
use spirlow_ir::{Context, Diagnostic, Ir, Loc, Op, OpKind};
use spirlow_passes::Compiled;
use spirlow_text::{ParseOptions, PrintOptions, Window};
use spirlow_verify::Strictness;

use crate::device::newest_target;
use crate::error::{Source, locate};
use crate::reflect::source::{Signature, add_arguments};
use crate::{Binary, Error, ErrorKind, IndexWidth, MemorySpaceMap, Options, ScalarType, Scalars, Target};

/// A diagnostic, and the step that raised it.
pub struct Refusal(ErrorKind, Diagnostic);

impl Refusal {
    pub fn locate(self, source: Source<'_>) -> Error {
        locate(self.0, &self.1, source)
    }
}

type Result<T> = std::result::Result<T, Refusal>;

fn during(step: ErrorKind) -> impl Fn(Diagnostic) -> Refusal {
    move |diagnostic| Refusal(step, diagnostic)
}

pub struct Unit {
    cx: Context,
    ir: Ir,
    root: Op,
    /// Set when `root` is what the passes made, which needs no verifying.
    compiled: Option<Compiled>,
    /// Set when the host code could not be read in full.
    is_skimmed: bool,
}

fn is_device_module(kind: OpKind) -> bool {
    matches!(kind, gpu::MODULE | spv::Module)
}

/// Leaves only the device modules in `module`, and the modules around them.
fn drop_host_code(ir: &mut Ir, module: Op) {
    let Some(body) = ir.body(module).filter(|_| ir.kind(module) == builtin::MODULE) else { return };
    for op in ir.take_ops(body) {
        if ir.kind(op) == builtin::MODULE || is_device_module(ir.kind(op)) {
            drop_host_code(ir, op);
            ir.push_op(body, op);
        }
    }
}

/// Pairs words that we wrote with their reflection.
pub fn reflected(words: Vec<u32>, signatures: &[Signature]) -> Result<Binary> {
    let mut binary = Binary::from_words(words).map_err(|error| {
        Refusal(ErrorKind::Encode, Diagnostic::error(Loc::UNKNOWN, error.message()).within("in the encoded module"))
    })?;
    add_arguments(&mut binary.reflection, signatures);
    Ok(binary)
}

impl Unit {
    pub fn new(cx: Context, ir: Ir, root: Op) -> Self {
        Self { cx, ir, root, compiled: None, is_skimmed: false }
    }

    pub fn parse(text: &str, options: &Options) -> Result<Self> {
        let read = |is_skimmed| {
            let (cx, mut ir, module) = (Context::new(), Ir::default(), options.module.as_deref());
            let options =
                ParseOptions { lenient_host: is_skimmed, module, refuse_empty: true, ..ParseOptions::default() };
            let root = spirlow_text::parse(&cx, &mut ir, text, &options).map_err(during(ErrorKind::Parse))?;
            Ok(Self { is_skimmed, ..Self::new(cx, ir, root) })
        };
        read(false).or_else(|refusal| {
            let skimmed = read(true)?;
            if skimmed.ir.holds(skimmed.root, is_device_module) { Ok(skimmed) } else { Err(refusal) }
        })
    }

    pub fn lowered(text: &str, options: &Options) -> Result<Self> {
        let mut unit = Self::parse(text, options)?;
        unit.lower(options)?;
        Ok(unit)
    }

    /// The text with only a window of its device module, if that holds kernels and nothing else.
    pub fn parse_kernels(text: &str, options: &Options, window: &Window, op_limit: usize) -> Option<Self> {
        let (cx, mut ir) = (Context::new(), Ir::with_op_limit(op_limit));
        let reading = ParseOptions { window: Some(window), ..ParseOptions::default() };
        let root = spirlow_text::parse(&cx, &mut ir, text, &reading).ok()?;
        let unit = Self::new(cx, ir, root);
        let (ir, module) = (&unit.ir, unit.select(options).ok()?);
        let is_window = ir.kind(module) == gpu::MODULE && ir.loc(*ir.children(module).first()?) == window.loc();
        let is_kernel = |&op: &Op| ir.kind(op) == gpu::FUNC && spirlow_passes::is_kernel(ir, op);
        (is_window && ir.children(module).iter().all(is_kernel)).then_some(unit)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let (cx, mut ir) = (Context::new(), Ir::default());
        let root =
            spirlow_codec::decode(&cx, &mut ir, bytes, spirlow_verify::fits).map_err(during(ErrorKind::Decode))?;
        Ok(Self::new(cx, ir, root))
    }

    /// Verifies each device module, or everything if there is none.
    pub fn verify(&self) -> Result<()> {
        let ir = &self.ir;
        let at_top = |op: &Op| ir.ancestors(*op).skip(1).all(|around| ir.kind(around) == builtin::MODULE);
        let modules = ir.walk(self.root).filter(|&op| is_device_module(ir.kind(op)));
        let modules: Vec<Op> = modules.filter(at_top).collect();
        let subjects = if modules.is_empty() { &[self.root][..] } else { &modules };
        subjects.iter().try_for_each(|&op| spirlow_verify::verify(&self.cx, ir, op)).map_err(during(ErrorKind::Verify))
    }

    pub fn map_spaces(&mut self, map: &dyn MemorySpaceMap) -> Result<()> {
        spirlow_passes::map_spaces(&self.cx, &mut self.ir, self.root, map).map_err(during(ErrorKind::Lower))
    }

    fn select(&self, options: &Options) -> Result<Op> {
        spirlow_passes::select_module(&self.cx, &self.ir, self.root, options.module.as_deref())
            .map_err(during(ErrorKind::Lower))
    }

    pub fn target(&self, options: &Options) -> Result<Target> {
        let module = self.select(options)?;
        let wanted = options.target.unwrap_or_else(|| spirlow_passes::implied_target(&self.cx, &self.ir, module));
        match options.device.as_ref().map(|device| newest_target(device.api(), device.api_version())) {
            None => Ok(wanted),
            Some(newest) if newest.api() == wanted.api() => Ok(newest.min(wanted)),
            Some(newest) if options.target.is_none() => Ok(newest),
            Some(newest) => {
                let message = format!("the target is {wanted}, but the device is one of {}", newest.api());
                Err(Refusal(ErrorKind::Configuration, Diagnostic::error(Loc::UNKNOWN, message)))
            }
        }
    }

    pub fn lower(&mut self, options: &Options) -> Result<()> {
        let module = self.select(options)?;
        spirlow_verify::verify(&self.cx, &self.ir, module).map_err(during(ErrorKind::Verify))?;
        if self.ir.kind(module) == spv::Module {
            spirlow_verify::check_specification(&self.cx, &self.ir, module).map_err(during(ErrorKind::Verify))?;
        }
        let is_spirv = |kind| family(kind).is_some_and(|family| family.is_spirv());
        let is_mixed = self.ir.kind(module) == gpu::MODULE && self.ir.holds(module, is_spirv);
        let device = options.device.as_ref().map(|device| device.env());
        let options = spirlow_passes::Options {
            target: (options.target.is_some() || device.is_some()).then(|| self.target(options)).transpose()?,
            device: device.as_ref(),
            workgroup_size: options.workgroup_size,
            map: options.memory_map.as_ref().map(|map| &*map.0),
            scalars_in_push_constants: options.scalars == Scalars::PushConstants,
            index_width: options.index_width.map(|width| if width == IndexWidth::Bits64 { 64 } else { 32 }),
        };
        let compiled =
            spirlow_passes::compile(&self.cx, &mut self.ir, module, &options).map_err(during(ErrorKind::Lower))?;
        if cfg!(debug_assertions) {
            let faulty = |diagnostic: Diagnostic| Refusal(ErrorKind::Lower, diagnostic.within("a fault in Spirlow"));
            spirlow_verify::verify(&self.cx, &self.ir, compiled.module).map_err(faulty)?;
        }
        if is_mixed {
            spirlow_verify::check_specification(&self.cx, &self.ir, compiled.module)
                .map_err(during(ErrorKind::Verify))?;
        }
        (self.root, self.compiled) = (compiled.module, Some(compiled));
        Ok(())
    }

    pub fn encode(&self) -> Result<Vec<u32>> {
        let module = self.select(&Options::new())?;
        if self.ir.kind(module) != spv::Module {
            let error = Diagnostic::error(self.ir.loc(module), "only a 'spirv.module' can be encoded");
            return Err(Refusal(ErrorKind::Encode, error.with_help("lower the module first")));
        }
        if self.compiled.is_none() {
            spirlow_verify::verify_with(&self.cx, &self.ir, module, Strictness::Lenient)
                .map_err(during(ErrorKind::Verify))?;
        }
        spirlow_codec::encode(&self.cx, &self.ir, module).map_err(during(ErrorKind::Encode))
    }

    /// Those of the kernels that were lowered.
    pub fn signatures(&self) -> Vec<Signature> {
        let Some(Compiled { kernels, index_width, .. }) = &self.compiled else { return Vec::new() };
        let index_type = if *index_width == 64 { ScalarType::I64 } else { ScalarType::I32 };
        kernels.iter().map(|kernel| Signature::of(&self.cx, kernel, index_type)).collect()
    }

    pub fn to_binary(&self) -> Result<Binary> {
        reflected(self.encode()?, &self.signatures())
    }

    /// The custom form relies on what the verifier checks, so a module that fails it is printed in the generic form.
    pub fn print(&self) -> String {
        let mut ir = Cow::Borrowed(&self.ir);
        if self.is_skimmed {
            drop_host_code(ir.to_mut(), self.root);
        }
        let generic = spirlow_verify::verify_with(&self.cx, &ir, self.root, Strictness::Lenient).is_err();
        spirlow_text::print(&self.cx, &ir, self.root, &PrintOptions { generic, ..PrintOptions::default() })
    }
}
