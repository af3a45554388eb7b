//! The `patter` command.

fn main() -> std::process::ExitCode {
    patter::main()
}
