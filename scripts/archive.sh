#!/usr/bin/env bash
# Packs the built binary and the manual into target/package. Usage: archive.sh linux-x86_64 tar.gz|zip
set -euo pipefail
cd "$(dirname "$0")/.."

release=sayso-$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)-$1
# With all that its pages link to.
manual=(README.md CHANGELOG.md LICENSE docs assets/{model-card.md,campaign.toml,texts} kws-wasm/{README.md,examples}
  bench/peer.py crates/campaign/src/wire crates/pronounce/CMUDICT-LICENSE)

rm -rf "target/staging/$release" target/package/*."$2"
mkdir -p target/package "target/staging/$release"
tar -cf - "${manual[@]}" | tar -xf - -C "target/staging/$release"
cd target/staging
case $2 in
  zip) cp ../release/sayso.exe "$release" && 7z a "../package/$release.zip" "$release" ;;
  *) cp ../release/sayso "$release" && tar -czf "../package/$release.tar.gz" "$release" ;;
esac
