//! The ZIPs that the page saves on a static host, unpacked.

use serde_json::json;

use crate::sandbox::Sandbox;

const RECEIPT: &str = "7K2M-QX9D-40TR";

/// Each take is a word, and a number that is its id and its pitch.
fn save(sandbox: &Sandbox, folder: &str, revision: u32, takes: &[(&str, u16)]) {
    let clip = |&(word, take): &(&str, u16)| {
        let file = format!("{word}/0a7c2a8d_nohash_0.wav");
        sandbox.hum(&format!("{folder}/{file}"), take, 0.3, 500);
        json!({"file": file, "id": format!("{take:032}"), "word": word, "capture": {}})
    };
    let manifest = json!({
        "format_version": 1, "speaker": "0a7c2a8d", "receipt": RECEIPT, "revision": revision, "licence": "CC0",
        "consent": "Use them freely.", "agreed_at": 1_700_000_000, "clips": Vec::from_iter(takes.iter().map(clip)),
    });
    sandbox.write(&format!("{folder}/sayso.json"), manifest.to_string());
}

#[test]
fn a_corrected_zip_replaces_the_first_in_any_order_and_its_receipt_withdraws() {
    for imports in [&["first", "second", "first"][..], &["second", "first"], &["first second"]] {
        let sandbox = Sandbox::with_corpus();
        save(&sandbox, "first", 3, &[("yes", 1), ("no", 2), ("up", 3)]);
        save(&sandbox, "second", 5, &[("yes", 1), ("no", 4)]);
        imports.iter().for_each(|folders| _ = sandbox.succeeds(&format!("import {folders}")));
        assert_eq!(sandbox.json("status")["clips"], 2, "{imports:?}");
        assert_eq!(sandbox.json("import second")["known"], 2);
        assert_eq!(sandbox.succeeds("consents").matches("0a7c2a8d,2023-11-14").count(), 1);
        assert_eq!(sandbox.json(&format!("withdraw {RECEIPT}"))["clips"], 2);
    }
}

#[test]
fn a_zip_of_a_newer_format_or_under_anothers_id_is_left_out() {
    let sandbox = Sandbox::with_corpus();
    save(&sandbox, "first", 1, &[("yes", 1)]);
    sandbox.succeeds("import first");
    for (from, to, cause) in
        [(r#"version":1"#, r#"version":2"#, "format_version is 2"), ("7K2M", "0000", "another speaker's")]
    {
        save(&sandbox, "second", 2, &[("no", 2)]);
        sandbox.write("second/sayso.json", sandbox.read("second/sayso.json").replace(from, to));
        sandbox.fails("import second", cause);
    }
    assert_eq!(sandbox.json("import first")["known"], 1);
}
