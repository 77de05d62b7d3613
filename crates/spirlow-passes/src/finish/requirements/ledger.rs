//! Collects what a module needs, and settles on the lowest version with the fewest capabilities and extensions.

use std::fmt::{self, Display};

use spirlow_dialects::grammar::{Availability, Enumerant, Kind};
use spirlow_dialects::spell_type;
use spirlow_dialects::spv::attrs::Vce;
use spirlow_dialects::target::{Api, CapabilitySet, Target, TargetEnv, Version};
use spirlow_ir::{Context, Diagnostic, Ir, Op, Result, Type, bail};
use spirv::Capability;

use crate::finish::inventory::instruction_name;

/// What needs something, for the message when the target lacks it.
#[derive(Clone, Copy)]
pub(super) struct Cause {
    pub op: Op,
    pub subject: Subject,
}

#[derive(Clone, Copy)]
pub(super) enum Subject {
    Op,
    Type(Type),
    Enumerant(Kind, &'static Enumerant),
    Text(&'static str),
}

pub(super) struct Ledger<'a> {
    cx: &'a Context,
    ir: &'a Ir,
    env: &'a TargetEnv,
    version: Version,
    declared: Vec<(u32, Cause)>,
    /// With what they imply.
    enabled: CapabilitySet,
    /// Each with the version from which it is no longer needed.
    extensions: Vec<(&'a str, Option<Version>)>,
    /// Any one of the capabilities will do, so the choice waits until all the others are known.
    choices: Vec<(&'static [u32], Cause)>,
    last_version: Option<(Version, Cause)>,
}

impl<'a> Ledger<'a> {
    pub fn new(cx: &'a Context, ir: &'a Ir, env: &'a TargetEnv) -> Self {
        let (declared, enabled, extensions, choices) = Default::default();
        Self { cx, ir, env, version: Version::V1_0, declared, enabled, extensions, choices, last_version: None }
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.enabled.contains(capability)
    }

    /// The op for which a capability was declared.
    pub fn cause_of(&self, capability: Capability) -> Option<Cause> {
        self.declared.iter().find(|entry| entry.0 == capability as u32).map(|entry| entry.1)
    }

    /// Starts from a written `requires`.
    pub fn written(&mut self, written: &Vce, module: Op) -> Result<()> {
        let cause = Cause { op: module, subject: Subject::Text("the module's 'requires'") };
        self.version(written.version, cause)?;
        // A `spirv.target_env` need not list an extension that its version has taken in, so only the target is asked.
        let target = self.env.target().map(TargetEnv::of);
        for name in written.extensions.iter().map(|&name| self.cx.text(name)) {
            if target.as_ref().is_some_and(|target| !target.allows_extension(name)) {
                return Err(self.lacks(cause, format_args!("the extension {name}"), |env| env.allows_extension(name)));
            }
            self.add_extension(name, None);
        }
        written.capabilities.iter().try_for_each(|&number| self.declare(number, cause))
    }

    pub fn version(&mut self, version: Version, cause: Cause) -> Result<()> {
        if version > self.env.version() {
            return Err(self.lacks(cause, format_args!("SPIR-V {version}"), |env| env.version() >= version));
        }
        self.version = self.version.max(version);
        Ok(())
    }

    pub fn last_version(&mut self, version: Version, cause: Cause) {
        if self.last_version.is_none_or(|(last, _)| version < last) {
            self.last_version = Some((version, cause));
        }
    }

    #[inline]
    pub fn capability(&mut self, capability: Capability, cause: Cause) -> Result<()> {
        if self.has(capability) { Ok(()) } else { self.declare(capability as u32, cause) }
    }

    pub fn any_of(&mut self, capabilities: &'static [u32], cause: Cause) -> Result<()> {
        match *capabilities {
            _ if capabilities.iter().any(|&number| self.enabled.contains_number(number)) => {}
            [] => {}
            [only] => self.declare(only, cause)?,
            _ => self.choices.push((capabilities, cause)),
        }
        Ok(())
    }

    /// Needs an instruction or an enumerant.
    pub fn available(&mut self, needs: &'static Availability, cause: Cause) -> Result<()> {
        self.any_of(needs.capabilities(), cause)?;
        needs.last_version.into_iter().for_each(|last| self.last_version(last, cause));
        self.version_or_extension(needs.min_version, needs.extensions(), cause)
    }

    pub fn enumerants(&mut self, kind: Kind, word: u32, op: Op) -> Result<()> {
        for part in kind.parts(word) {
            let Ok(enumerant) = part else { bail!(self.ir.loc(op), "{word:#x} is not a known {}", kind.name()) };
            let cause = Cause { op, subject: Subject::Enumerant(kind, enumerant) };
            match kind {
                // The grammar leaves a scope's extension to its capability.
                Kind::Scope => self.any_of(enumerant.availability().capabilities(), cause)?,
                _ => self.available(enumerant.availability(), cause)?,
            }
        }
        Ok(())
    }

    /// An extension is preferred, since it keeps the version low. It is dropped if the version rises anyway.
    pub fn version_or_extension(
        &mut self,
        core: Option<Version>,
        extensions: impl Iterator<Item = &'static str> + Clone,
        cause: Cause,
    ) -> Result<()> {
        if core.is_some_and(|core| core <= self.version) {
            return Ok(());
        }
        let declared = extensions.clone().find(|name| self.extensions.iter().any(|entry| entry.0 == *name));
        let allowed = extensions.clone().filter(|name| self.env.allows_extension(name));
        match (
            declared.or_else(|| allowed.min_by_key(|name| !name.starts_with("SPV_KHR_"))),
            extensions.clone().next(),
            core,
        ) {
            (Some(name), ..) => {
                self.add_extension(name, core);
                Ok(())
            }
            (None, Some(name), _) if core.is_none_or(|core| core > self.env.version()) => {
                let or_version = core.map(|core| format!(" or SPIR-V {core}")).unwrap_or_default();
                Err(self
                    .lacks(cause, format_args!("the extension {name}{or_version}"), |env| env.allows_extension(name)))
            }
            (None, _, core) => core.map_or(Ok(()), |core| self.version(core, cause)),
        }
    }

    fn add_extension(&mut self, name: &'a str, core: Option<Version>) {
        self.version = self.version.max(spirlow_dialects::target::first_version_with(name));
        match self.extensions.iter_mut().find(|entry| entry.0 == name) {
            Some(entry) => entry.1 = entry.1.zip(core).map(|(one, other)| one.max(other)),
            None => self.extensions.push((name, core)),
        }
    }

    fn declare(&mut self, number: u32, cause: Cause) -> Result<()> {
        let Some(capability) = Kind::Capability.enumerant(number) else {
            bail!(self.ir.loc(cause.op), "{number} is not a known capability");
        };
        if !self.env.allows_number(number) {
            let needed = format_args!("the capability {}", capability.name());
            return Err(self.lacks(cause, needed, |env| env.allows_number(number)));
        }
        if self.declared.iter().all(|entry| entry.0 != number) {
            self.declared.push((number, cause));
        }
        self.enable(capability, cause)
    }

    fn enable(&mut self, capability: &'static Enumerant, cause: Cause) -> Result<()> {
        let needs = capability.availability();
        self.enabled.insert_number(capability.value);
        self.version_or_extension(needs.min_version, needs.extensions(), cause)?;
        let mut implied = needs.capabilities().iter().filter_map(|&number| Kind::Capability.enumerant(number));
        implied.try_for_each(|implied| self.enable(implied, cause))
    }

    /// Makes the choices that were left open.
    pub fn choose(&mut self) -> Result<()> {
        for (capabilities, cause) in std::mem::take(&mut self.choices) {
            if capabilities.iter().any(|&number| self.enabled.contains_number(number)) {
                continue;
            }
            let known = capabilities.iter().filter_map(|&number| Kind::Capability.enumerant(number));
            let usable =
                |env: &TargetEnv, it: &Enumerant| env.allows_number(it.value) && env.provides(it.availability());
            let Some(chosen) = known.clone().find(|capability| usable(self.env, capability)) else {
                let names = known.clone().map(Enumerant::name).collect::<Vec<_>>().join(", ");
                let needed = format_args!("one of the capabilities {names}");
                return Err(self.lacks(cause, needed, |env| known.clone().any(|capability| usable(env, capability))));
            };
            self.declare(chosen.value, cause)?;
        }
        Ok(())
    }

    pub fn settle(mut self) -> Result<Vce> {
        self.choose()?;
        self.declared.sort_by_key(|entry| entry.0);
        let version = self.version;
        if let Some((last, cause)) = self.last_version.filter(|&(last, _)| last < version) {
            let subject = self.subject(cause);
            bail!(self.ir.loc(cause.op), "{subject} was removed after SPIR-V {last}, but the module needs {version}");
        }
        let needed = self.extensions.iter().filter(|entry| entry.1.is_none_or(|core| core > version));
        let extensions = needed.map(|entry| self.cx.name(entry.0)).collect();
        Ok(Vce { version, capabilities: self.declared.iter().map(|entry| entry.0).collect(), extensions })
    }

    pub fn subject(&self, Cause { op, subject }: Cause) -> impl Display {
        fmt::from_fn(move |out| match subject {
            Subject::Op => write!(out, "'{}'", instruction_name(self.cx, self.ir, op)),
            Subject::Type(ty) => write!(out, "the type '{}'", spell_type(self.cx, ty)),
            Subject::Enumerant(kind, enumerant) => write!(out, "the {} '{}'", kind.name(), enumerant.name()),
            Subject::Text(text) => out.write_str(text),
        })
    }

    /// Says what is missing, and whether the target is at fault or what narrows it.
    #[cold]
    fn lacks(&self, cause: Cause, needed: fmt::Arguments<'_>, has: impl Fn(&TargetEnv) -> bool) -> Diagnostic {
        let (loc, subject) = (self.ir.loc(cause.op), self.subject(cause));
        let Some(target) = self.env.target().filter(|&target| !has(&TargetEnv::of(target))) else {
            let cause = format!("{subject} needs {needed}, which the 'spirv.target_env' or the device does not have");
            return Diagnostic::error(loc, cause).with_help("if the device has it, list it in the 'spirv.target_env'");
        };
        let error = Diagnostic::error(loc, format!("{subject} needs {needed}, which {target} does not have"));
        let same_api = |other: &&Target| other.api() == target.api();
        match Target::ALL.iter().filter(same_api).find(|&&other| has(&TargetEnv::of(other))) {
            Some(other) => error.with_help(format!("compile for {other} or later")),
            None if target.api() == Api::Vulkan => error.with_help("no version of Vulkan has it"),
            None => error.with_help("no version of OpenCL has it"),
        }
    }
}
