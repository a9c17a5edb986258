//! Changing a campaign that has clips, or links.

use crate::sandbox::Sandbox;

const CAMPAIGN: &str = r#"title = "Words"
language = "en"
licence = "CC0"
consent = "Use my clips under {licence}."
words = [{ label = "light", prompt = "Lights on" }]
"#;

#[test]
fn a_clip_keeps_the_prompt_that_it_was_made_under() {
    let sandbox = Sandbox::with_corpus();
    sandbox.write("campaign.toml", CAMPAIGN).hum("first/light/0a7c2a8d_nohash_0.wav", 1, 0.3, 500);
    sandbox.succeeds("import first --campaign campaign.toml");
    sandbox.write("campaign.toml", CAMPAIGN.replace("Lights on", "Lamp"));
    sandbox.hum("second/light/bb05582b_nohash_0.wav", 2, 0.3, 500).succeeds("import second --campaign campaign.toml");
    sandbox.succeeds("export out --include-unreviewed");
    let manifest = sandbox.read("out/manifest.csv");
    let prompts: Vec<_> = manifest.lines().filter_map(|row| row.rsplit(',').nth(1)).collect();
    assert_eq!(prompts, ["earlier_prompt", "Lights on", ""]);
}

#[test]
fn terms_that_name_another_licence_are_refused() {
    let sandbox = Sandbox::with_corpus();
    sandbox.write("campaign.toml", CAMPAIGN.replace("{licence}", "CC BY 4.0"));
    sandbox.fails("serve --listen 127.0.0.1:0 --campaign campaign.toml", "the terms name another");
}

#[test]
fn only_a_name_that_has_an_invitation_gets_it_reissued() {
    let sandbox = Sandbox::with_corpus();
    let first = sandbox.json("invite Ana");
    assert_ne!(sandbox.json("invite --reissue Ana")["token"], first["token"]);
    sandbox.fails("invite --reissue Ana Anna", "no invitation has the name \"Anna\"");
}
