//! Paths and `file:` addresses.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// `None` for a document that is no file, such as `untitled:1`.
pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.as_ref().strip_prefix("file:")?).decode_utf8_lossy();
    let path = match rest.strip_prefix("//") {
        Some(local) if local.starts_with('/') => local,
        Some(named) if named.starts_with("localhost/") => &named["localhost".len()..],
        _ => &rest,
    };
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    Some(if has_drive { &path[1..] } else { path }.into())
}

pub(super) fn uri_of(path: &Path) -> Uri {
    let tidy = without_dots(path);
    let path = if identity(&tidy) == identity(path) { tidy } else { identity(path) };
    let path = std::path::absolute(&path).unwrap_or(path);
    let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let lead = ["///", "//", ""][path.bytes().take(2).take_while(|&byte| byte == b'/').count()];
    format!("file:{lead}{}", utf8_percent_encode(&path, ESCAPED)).into()
}

/// The same however a file is reached, even if it has not been saved yet.
pub(super) fn identity(path: &Path) -> PathBuf {
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| without_dots(path))
}

fn without_dots(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        if !(component == Component::ParentDir && tidy.file_name().is_some() && tidy.pop()) {
            tidy.push(component);
        }
    }
    tidy
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_path_comes_back_from_its_address() {
        let uri = uri_of(Path::new("/no such/x/../100% ♠#.trick"));
        assert_eq!(uri.as_ref(), "file:///no%20such/100%25%20%E2%99%A0%23.trick");
        assert_eq!(path_of(&uri).unwrap(), Path::new("/no such/100% ♠#.trick"));
        for same in ["file:/a/b", "file://localhost/a/b"] {
            assert_eq!(path_of(&same.into()).unwrap(), Path::new("/a/b"));
        }
        assert_eq!(path_of(&"untitled:1".into()), None);
    }
}
