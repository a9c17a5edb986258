fn main() {
    // The site is embedded, and rust-embed does not notice new files by itself.
    println!("cargo::rerun-if-changed=../../dist");
}
