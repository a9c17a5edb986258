//! What the first release stored. `scripts/released.sh` had it write the archive.

use serde_json::Value;

use crate::sandbox::Sandbox;

fn unpacked(sandbox: Sandbox) -> Sandbox {
    let archive = std::io::Cursor::new(include_bytes!("../../../../fixtures/released/c20e757.zip"));
    zip::ZipArchive::new(archive).unwrap().extract(sandbox.path("")).unwrap();
    sandbox
}

fn stored(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

#[test]
fn its_data_folder_opens_whole_and_its_export_is_brought_up_to_date() {
    let sandbox = unpacked(Sandbox::new());
    let clips = sandbox.clips_in("export");
    sandbox.succeeds("export export --format raw --data data --campaign campaign.toml");
    assert_eq!((clips.len(), sandbox.clips_in("export")), (3, clips));
    assert!(sandbox.read("export/README.md").contains("typed the word, without seeing the prompt | 1"));
    assert_eq!(sandbox.json("status --data data"), stored(&sandbox, "status.json"));
    assert_eq!(sandbox.json("check --data data")["intact"], 5);
    let receipt = stored(&sandbox, "session.json")["receipt"].take();
    assert_eq!(sandbox.json(&format!("withdraw {} --data data", receipt.as_str().unwrap()))["clips"], 3);
}

#[test]
fn its_backup_is_restored_with_every_verdict() {
    let sandbox = unpacked(Sandbox::with_corpus());
    sandbox.succeeds("restore backup");
    sandbox.succeeds("export again");
    assert_eq!(sandbox.json("status"), stored(&sandbox, "status.json"));
}

#[test]
fn its_taught_words_and_its_model_are_still_heard() {
    let sandbox = unpacked(Sandbox::new());
    sandbox.say("window.wav", "window").say("left.wav", "left");
    assert_eq!(sandbox.json("spot window.wav --words words.json")["word"], "window");
    assert_eq!(sandbox.json("spot left.wav --model model.onnx")["word"], "left");
}

#[test]
fn the_zip_that_its_page_saved_is_imported_under_its_licence() {
    let sandbox = unpacked(Sandbox::with_corpus());
    sandbox.succeeds("import saved.zip");
    sandbox.succeeds("export again --include-unreviewed");
    assert_eq!(sandbox.clips_in("again").len(), 2);
    assert_eq!(sandbox.read("again/manifest.csv").matches("CC BY 4.0").count(), 2);
}
