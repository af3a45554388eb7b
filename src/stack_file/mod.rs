//! Card lists as people keep them in files.
