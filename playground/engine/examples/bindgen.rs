//! `bindgen MODULE FOLDER` writes the module's JavaScript bindings.
//!
//! It stands for the `wasm-bindgen` command, which must have the library's very version.
//! It is an example because `cargo install --git` refuses two packages that have binaries.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("engine").web(true)?;
    bindgen.remove_name_section(true).remove_producers_section(true);
    Ok(bindgen.typescript(true).omit_default_module_path(true).generate(folder)?)
}
