# A tag such as v0.2.0 drafts a release, with an archive for each system and the npm package.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The site is the same on every system, and its tools are not all to be had on Windows.
  site:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: rustup update stable
      - run: make audit package
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: dist
      - uses: actions/upload-artifact@v4
        with:
          name: release-linux
          path: target/package

  binary:
    needs: site
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-15, system: darwin-arm64, archive: tar.gz }
          - { runner: macos-15-intel, system: darwin-x86_64, archive: tar.gz }
          - { runner: windows-2022, system: windows-x86_64, archive: zip }
    runs-on: ${{ matrix.runner }}
    steps:
      # The migrations' checksums must be the same on every system.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: site
          path: dist
      - run: rustup update stable
      - run: cargo build --locked --release -p sayso
      - name: It hears a word
        run: target/release/sayso spot fixtures/left.wav --json | grep '"word":"left"'
      - run: scripts/archive.sh ${{ matrix.system }} ${{ matrix.archive }}
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.system }}
          path: target/package

  draft:
    needs: binary
    if: github.ref_type == 'tag'
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: release-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md." ./*
        env:
          GH_TOKEN: ${{ github.token }}
