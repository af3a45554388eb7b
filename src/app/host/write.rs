//! Writing a file so that it is either wholly new or wholly as it was.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{Stream, cause, folder_of};
use crate::diagnostic::{Code, Diagnostic};

/// An existing file keeps its permissions, and a link to it stays a link.
pub(crate) fn write_file(
    path: &Path,
    content: &(impl AsRef<[u8]> + ?Sized),
) -> Result<(), Diagnostic> {
    let bytes = content.as_ref();
    // Opened anew, a stream that leads to a file would be written over by whatever is printed next.
    if let Some(stream) = Stream::named(path) {
        stream.print_bytes(bytes);
        return Ok(());
    }
    let written = match replaceable(path) {
        Some(file) => replace(&file, bytes),
        None => OpenOptions::new()
            .append(true)
            .open(path)
            .and_then(|mut stream| stream.write_all(bytes)),
    };
    written.map_err(|error| {
        let help = match error.kind() {
            ErrorKind::NotFound => "make its folder first, or choose another place",
            ErrorKind::StorageFull => "make some room, or choose another place",
            _ => "choose another name or place",
        };
        let message = format!("{} can't be written: {}", path.display(), cause(&error));
        Diagnostic::error(Code::UnwritableFile, message).help(help)
    })
}

/// Where the path's links lead, unless that is a device, a pipe, or a stream that is already open.
fn replaceable(path: &Path) -> Option<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if path.starts_with("/dev/fd") || path.starts_with("/proc") {
            break;
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return (path.is_file() || !path.exists()).then_some(path),
        }
    }
    None
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming would get round a file's own protection, so first see that it may be written.
    let permissions = match OpenOptions::new().append(true).open(path) {
        Ok(existing) => Some(existing.metadata()?.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let mut draft =
        tempfile::Builder::new().make_in(folder_of(path), |draft| File::create_new(draft))?;
    let file = draft.as_file_mut();
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    draft.persist(path)?;
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_file_keeps_its_links_and_permissions_and_no_draft_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, "old and long").unwrap();
        fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
        symlink("file", &link).unwrap();

        write_file(&link, "new").unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
