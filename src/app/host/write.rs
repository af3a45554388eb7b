//! Writing a file so that it is either wholly new or wholly as it was.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{Stream, cause, folder_of};
use crate::diagnostic::{Code, Diagnostic};

/// An existing file keeps its owner, its group, its permissions and every link to it.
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
    let existing = match OpenOptions::new().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        existing => Some(existing?),
    };
    let mut draft =
        tempfile::Builder::new().make_in(folder_of(path), |draft| File::create_new(draft))?;
    let mut in_place = None;
    if let Some(existing) = existing {
        let facts = existing.metadata()?;
        in_place = (!takes_over(draft.as_file(), &facts)).then_some(existing);
        draft.as_file().set_permissions(facts.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    match in_place {
        // The draft has shown that the system allows such a file, and would outlast a crash.
        Some(existing) => overwrite(&existing, bytes),
        None => Ok(draft.persist(path).map(drop)?),
    }
}

/// Gives a draft the owner and group of a file. Tells whether it can then take that file's place,
/// which it can't under the file's other names.
#[cfg(unix)]
fn takes_over(draft: &File, facts: &fs::Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(draft, Some(facts.uid()), Some(facts.gid())).is_ok() && facts.nlink() <= 1
}

#[cfg(not(unix))]
fn takes_over(_: &File, _: &fs::Metadata) -> bool {
    true
}

/// The file grows first, so that a full disk shows before any old byte is gone.
fn overwrite(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    let (over_the_old, beyond) = bytes.split_at(bytes.len().min(file.metadata()?.len() as usize));
    append(file, beyond)?;
    file.rewind()?;
    file.write_all(over_the_old)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// Adds all of the bytes or none.
pub(crate) fn append(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    let length = file.seek(SeekFrom::End(0))?;
    file.write_all(bytes).inspect_err(|_| _ = file.set_len(length))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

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

    #[test]
    fn a_file_keeps_its_owner_and_its_other_names() {
        let folder = tempfile::tempdir().unwrap();
        let (file, other) = (folder.path().join("file"), folder.path().join("other"));
        fs::write(&file, "old").unwrap();
        // Only root may give a file away.
        let _ = chown(&file, Some(1234), Some(5678));
        let owners = || fs::metadata(&file).map(|facts| (facts.uid(), facts.gid())).unwrap();
        let before = owners();
        write_file(&file, "renamed into place").unwrap();
        assert_eq!(owners(), before);

        fs::hard_link(&file, &other).unwrap();
        for text in ["short", "longer than ever before", ""] {
            write_file(&file, text).unwrap();
            assert_eq!((&*fs::read_to_string(&other).unwrap(), owners()), (text, before));
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
