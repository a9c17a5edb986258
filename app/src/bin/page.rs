fn main() {
    #[cfg(target_arch = "wasm32")]
    sayso_app::shell::mount();
}
