//! Memory-space maps that are written in TOML.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use spirlow_dialects::grammar::Kind;
use spirlow_ir::{Context, Diagnostic, Loc, Result, bail};
use toml::Spanned;

use crate::error::{Source, locate};
use crate::{Api, AttributeMap, BuiltinMap, Error, ErrorKind, MemorySpace, MemorySpaceMap, StorageClass};

const OUTLINE: &str =
    r#"a map file has `base = "vulkan"`, then `[spaces]`, then lines like '#acme.tile' = "Workgroup""#;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MapFile {
    base: Option<Spanned<String>>,
    #[serde(default)]
    spaces: BTreeMap<Spanned<String>, Spanned<String>>,
}

/// Reads a map file. Without a `base`, its table lies over the built-in map of `api`.
///
/// ```
/// use spirlow::{Api, MemorySpace, MemorySpaceMap, StorageClass};
///
/// let map = spirlow::memory_map_from_toml(r#"
///     base = "vulkan"
///     [spaces]
///     '#acme.space<tile>' = "Workgroup"
///     '"constants"' = "Uniform"
///     42 = "Private"
/// "#, Api::Vulkan)?;
/// assert_eq!(map.storage_class(&MemorySpace::dialect("acme.space", ["tile"])), Some(StorageClass::Workgroup));
/// # Ok::<(), spirlow::Error>(())
/// ```
pub fn memory_map_from_toml(text: &str, api: Api) -> Result<AttributeMap, Error> {
    read(text, api).map_err(|diagnostic| locate(ErrorKind::Configuration, &diagnostic, Source::Text(text)))
}

fn place<T>(spanned: &Spanned<T>) -> Loc {
    Loc::at(spanned.span().start)
}

fn read(text: &str, api: Api) -> Result<AttributeMap> {
    if text.trim_start_matches('\u{feff}').trim().is_empty() {
        return Err(Diagnostic::error(Loc::at(0), "the map file is empty").with_help(OUTLINE));
    }
    let file: MapFile = toml::from_str(text).map_err(|error| {
        let loc = error.span().map_or(Loc::UNKNOWN, |span| Loc::at(span.start));
        match error.message().trim() {
            "duplicate key" => {
                Diagnostic::error(loc, "duplicate key: this is given twice").with_help("keep one of them")
            }
            message => Diagnostic::error(loc, message).with_help(OUTLINE),
        }
    })?;
    let mut map = AttributeMap::new(file.base.as_ref().map_or(Ok(BuiltinMap::of(api)), base)?);

    let mut entries: Vec<_> = file.spaces.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    let (cx, mut seen) = (Context::new(), HashMap::new());
    for (key, class) in entries {
        let space = space(&cx, key)?;
        if let Some(first) = seen.insert(space.clone(), place(key)) {
            let error = Diagnostic::error(place(key), format!("duplicate key: memory space {space} is given twice"));
            return Err(error.with_note(first, "it is first given here").with_help("keep one of them"));
        }
        map = map.with(space, storage_class(class)?);
    }
    Ok(map)
}

fn base(name: &Spanned<String>) -> Result<BuiltinMap> {
    BuiltinMap::named(name.get_ref()).ok_or_else(|| {
        let names: Vec<&str> = BuiltinMap::ALL.iter().map(MemorySpaceMap::name).collect();
        Diagnostic::error(place(name), format!("unknown base map {:?}", name.get_ref()))
            .with_help(format!("the maps are {}", names.join(", ")))
    })
}

fn space(cx: &Context, key: &Spanned<String>) -> Result<MemorySpace> {
    let attr = spirlow_text::parse_attribute(cx, key.get_ref()).map_err(|error| {
        Diagnostic::error(place(key), format!("{:?} is not an MLIR attribute: {}", key.get_ref(), error.message()))
            .with_help("write it as in a memref, inside single quotes: 42, '\"scratch\"' or '#acme.space<tile>'")
    })?;
    if let Some(class) = cx.as_storage_class(attr) {
        bail!(place(key), "{} always means {class:?}, and cannot be mapped", key.get_ref());
    }
    Ok(MemorySpace::from_attr(cx, Some(attr)))
}

fn storage_class(name: &Spanned<String>) -> Result<StorageClass> {
    let named = |name: &str| StorageClass::from_u32(Kind::StorageClass.enumerant_named(name)?.value);
    named(name.get_ref()).or_else(|| named(&format!("{name}KHR", name = name.get_ref()))).ok_or_else(|| {
        let names: Vec<String> = spirlow_memory_space::storage_classes().map(|class| format!("{class:?}")).collect();
        Diagnostic::error(place(name), format!("unknown storage class {:?}", name.get_ref()))
            .with_help(format!("the classes are {}", names.join(", ")))
    })
}
