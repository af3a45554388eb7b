//! The command line.

/// Runs the `patter` command on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::FAILURE
}
