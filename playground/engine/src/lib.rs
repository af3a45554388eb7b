//! Patter as a WebAssembly module. `src/app/playground` does the work.

#![cfg(target_arch = "wasm32")]

use std::time::Duration;

use wasm_bindgen::prelude::wasm_bindgen;

const PAGE_BYTES: u64 = 1 << 16;

#[wasm_bindgen]
extern "C" {
    /// Tells the page of so much progress, and gives the seconds since the request came.
    #[wasm_bindgen(js_namespace = globalThis)]
    fn reportProgress(done: usize) -> f64;
}

/// The reply to a request, both in JSON.
#[wasm_bindgen]
pub fn reply(request: &str) -> String {
    patter::playground_reply(request, |done| {
        let pages = core::arch::wasm32::memory_size::<0>() as u64;
        (Duration::from_secs_f64(reportProgress(done)), pages * PAGE_BYTES)
    })
}
