//! Writing results so that a file appears whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Result};

/// Writes one output. `-` is standard output.
pub fn write(path: &Path, contents: &[u8]) -> Result {
    write_all(&[(path, contents)])
}

/// Writes to standard output. A reader that has gone is no error.
pub fn print(text: &str) -> Result {
    write(Path::new("-"), text.as_bytes())
}

/// Writes several outputs. No file is replaced until all of them are written in full.
pub fn write_all(outputs: &[(&Path, &[u8])]) -> Result {
    let failed = |path: &Path, error: io::Error| {
        let name = if path == "-" { "to standard output".into() } else { path.display().to_string() };
        Failure::Message(format!("cannot write {name}: {error}"))
    };
    let (mut staged, mut streams) = (Vec::new(), Vec::new());
    for &(path, contents) in outputs {
        match regular_file(path).map_err(|error| failed(path, error))? {
            Some((file, permissions)) => {
                staged.push((stage(&file, permissions, contents).map_err(|error| failed(path, error))?, file));
            }
            None => streams.push((path, contents)),
        }
    }
    for (path, contents) in streams {
        match stream(path, contents) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(failed(path, error)),
            _ => {}
        }
    }
    for (temporary, file) in staged {
        replace(&file, temporary).map_err(|error| failed(&file, error))?;
    }
    Ok(())
}

pub fn is_standard_output(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

/// Whether writing `path` would replace the file `other`, which need not exist yet.
pub fn would_replace(path: &Path, other: &Path) -> bool {
    let resolve = |path: &Path| {
        let (file, _) = regular_file(path).ok()??;
        Some(folder_of(&file).canonicalize().ok()?.join(file.file_name()?))
    };
    let (same_name, is_link) = (path.file_name() == other.file_name(), || path.is_symlink() || other.is_symlink());
    (same_name || is_link()) && resolve(path).is_some_and(|file| Some(file) == resolve(other))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `path` leads to, with its permissions if it exists; nothing for a device, a pipe or a descriptor.
fn regular_file(path: &Path) -> io::Result<Option<(PathBuf, Option<fs::Permissions>)>> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        // These name a file that someone holds open, so it must not be replaced by another.
        if is_standard_output(&path) || path.starts_with("/dev/fd") || path.starts_with("/proc") {
            return Ok(None);
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => path = path.with_file_name(fs::read_link(&path)?),
            Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) => return Ok(found.is_file().then(|| (path, Some(found.permissions())))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Some((path, None))),
            Err(error) => return Err(error),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn stage(file: &Path, permissions: Option<fs::Permissions>, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = folder_of(file);
    // Made like any new file, so that it gets the usual permissions and not a temporary file's.
    let mut temporary =
        tempfile::Builder::new().prefix(".spirlow").make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(permissions) = permissions {
        // Some file systems have no permissions to keep.
        temporary.as_file().set_permissions(permissions).ok();
    }
    temporary.as_file_mut().write_all(contents)?;
    Ok(temporary)
}

fn replace(file: &Path, temporary: NamedTempFile) -> io::Result<()> {
    // Renaming over a file makes ext4 wait for the disk, for longer than a small kernel takes. Swapping does not, and
    // the old file then goes with `temporary`.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, temporary.path(), CWD, file, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    temporary.persist(file).map(drop).map_err(|refusal| refusal.error)
}

fn stream(path: &Path, contents: &[u8]) -> io::Result<()> {
    if is_standard_output(path) {
        let mut stdout = io::stdout().lock();
        stdout.write_all(contents).and_then(|()| stdout.flush())
    } else {
        fs::OpenOptions::new().append(true).open(path)?.write_all(contents)
    }
}
