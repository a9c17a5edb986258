//! With no server behind it the page runs the default campaign, and it has no TOML parser.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    std::fs::write(out.join("campaign.json"), serde_json::to_vec(&sayso_campaign::Campaign::speech_commands())?)
}
