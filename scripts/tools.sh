#!/usr/bin/env bash
# Fetches the tools that a make target needs, at pinned versions, into $SAYSO_TOOLS.
# Usage: tools.sh build|lint|python|loaders|browsers|services... A tool that is already there costs nothing.
set -euo pipefail
cd "$(dirname "$0")/.."

TRUNK=0.21.14
BINARYEN=121
LEPTOSFMT=0.1.33
CARGO_DENY=0.19.0
SEAWEEDFS=4.18
UV=0.14.0
# The command must match the crate exactly, so the lock file decides.
WASM_BINDGEN=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)

: "${SAYSO_TOOLS:?run this through make, which sets SAYSO_TOOLS and PATH}"
[ "${SAYSO_FETCH:-}" = no ] || mkdir -p "$SAYSO_TOOLS"

say() { echo "tools: $*" >&2; }
has() { command -v "$1" >/dev/null; }
has_version() { "$1" --version 2>/dev/null | grep -qwF "$2"; }

from_conda_forge() {
  local prefix="$SAYSO_TOOLS/conda" verb=create
  [ -d "$prefix/conda-meta" ] && verb=install
  say "installing $* from conda-forge into $prefix"
  micromamba "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
  hash -r
}

# These tools run for seconds, so a quick build beats a well-optimised one.
from_crates() {
  say "building $1 into $SAYSO_TOOLS/bin; this takes a few minutes, once"
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off \
    cargo install --quiet --locked --force --root "$SAYSO_TOOLS" "$@"
}

wasm_target() {
  say "asking rustup to add the wasm32 target to your Rust toolchain"
  rustup target add wasm32-unknown-unknown
}

cannot_get() { say "the build needs $1; install it, and run this again"; exit 1; }

get_trunk() {
  if has micromamba; then from_conda_forge "trunk=$TRUNK"; else from_crates "trunk@$TRUNK"; fi
}

get_wasm_opt() {
  if has micromamba; then
    from_conda_forge "binaryen=$BINARYEN"
  else
    npm install --silent --global --prefix "$SAYSO_TOOLS" "binaryen@$BINARYEN.0.0"
  fi
}

# Ready-made where its makers offer it, since compiling it takes minutes.
get_wasm_bindgen() {
  local system
  case "$(uname -sm)" in
    "Linux x86_64") system=x86_64-unknown-linux-musl ;;
    "Linux aarch64") system=aarch64-unknown-linux-gnu ;;
    "Darwin x86_64") system=x86_64-apple-darwin ;;
    "Darwin arm64") system=aarch64-apple-darwin ;;
  esac
  local name=wasm-bindgen-$WASM_BINDGEN-${system:-}
  mkdir -p "$SAYSO_TOOLS/bin"
  curl --fail --silent --location --connect-timeout 10 \
    "https://github.com/wasm-bindgen/wasm-bindgen/releases/download/$WASM_BINDGEN/$name.tar.gz" |
    tar -xzf - -C "$SAYSO_TOOLS/bin" --strip-components 1 "$name/wasm-bindgen" 2>/dev/null || true
  has_version wasm-bindgen "$WASM_BINDGEN" || from_crates "wasm-bindgen-cli@$WASM_BINDGEN" --bin wasm-bindgen
}

# Runs the command that fetches a tool. Under `cargo install`, which should install no other program, it names the tool.
fetch() {
  if [ "${SAYSO_FETCH:-}" = no ]; then missing+=("$1"); else "${@:2}"; fi
}

build() {
  local missing=()
  has node || fetch "Node 26, from nodejs.org" cannot_get "Node 26, from nodejs.org"
  [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] ||
    fetch "the wasm32 target: rustup target add wasm32-unknown-unknown" wasm_target
  has_version trunk $TRUNK || fetch "Trunk $TRUNK: cargo install --locked trunk@$TRUNK" get_trunk
  has_version wasm-opt $BINARYEN || fetch "wasm-opt $BINARYEN: npm install --global binaryen@$BINARYEN.0.0" get_wasm_opt
  has_version wasm-bindgen "$WASM_BINDGEN" ||
    fetch "wasm-bindgen $WASM_BINDGEN: cargo install --locked wasm-bindgen-cli@$WASM_BINDGEN" \
      get_wasm_bindgen
  [ ${#missing[@]} -gt 0 ] || return 0
  printf 'missing %s\n' "${missing[@]}" >&2
  exit 1
}

lint() {
  has_version leptosfmt $LEPTOSFMT || from_crates "leptosfmt@$LEPTOSFMT"
  has_version cargo-deny $CARGO_DENY && return
  if has micromamba; then from_conda_forge "cargo-deny=$CARGO_DENY"; else from_crates "cargo-deny@$CARGO_DENY"; fi
}

python() {
  local uv="$SAYSO_TOOLS/uv/bin/uv" venv="$SAYSO_TOOLS/python"
  has_version "$uv" $UV || python3 -m pip install --quiet --upgrade --target "$SAYSO_TOOLS/uv" "uv==$UV"
  if [ ! -x "$venv/bin/python" ]; then
    say "making a Python environment in $venv; PyTorch makes it a few gigabytes"
    "$uv" venv --quiet --python ">=3.11" "$venv"
  fi
  "$uv" pip install --quiet --python "$venv" --requirements pyproject.toml --extra "${1:-check}"
}

loaders() { python loaders; }

# The distribution's browsers where they can be had, since Playwright's own are not always reachable.
browsers() {
  local missing=()
  has chromium || has chromium-browser || has google-chrome || missing+=(chromium)
  has firefox-esr || has firefox || missing+=(firefox-esr)
  has ffmpeg || missing+=(ffmpeg)
  [ "$(uname)" != Linux ] || has pulseaudio || missing+=(pulseaudio)
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ -f /etc/debian_version ] && [ "$(id -u)" = 0 ]; then
    say "installing ${missing[*]} system-wide, with apt-get"
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq "${missing[@]}" >/dev/null && return
  fi
  for program in "${missing[@]}"; do
    case $program in
      chromium | firefox-esr) npx playwright install "${program%-esr}" ;;
      *) if has micromamba; then from_conda_forge "$program"; else say "the tests need $program; install it"; exit 1; fi ;;
    esac
  done
}

# PostgreSQL and an S3 server, which the tests start on loopback. Without them those tests say that they are skipped.
services() {
  if ! has initdb && ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
    # It will not run as root, and other users cannot reach root's cache.
    if [ -f /etc/debian_version ] && [ "$(id -u)" = 0 ]; then
      say "installing postgresql system-wide, with apt-get"
      apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq postgresql >/dev/null
    elif has micromamba; then
      from_conda_forge postgresql
    fi
  fi
  if ! has weed && has micromamba; then from_conda_forge "seaweedfs=$SEAWEEDFS"; fi
}

for group in "$@"; do "$group"; done
