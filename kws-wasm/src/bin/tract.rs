//! The module for every other model.

use sayso_kws_wasm as _;

/// tract registers its parts in constructors. Unless something calls them, the linker has every export run them again.
#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code, reason = "the linker makes this function, and it may be called at any time")]
fn main() {
    unsafe extern "C" {
        safe fn __wasm_call_ctors();
    }
    __wasm_call_ctors();
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {}
