# Builds and tries a binary and a wheel for each system. A tag also gets a draft release with them.
name: release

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
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # On Linux it builds in a container with an old C library, so that the program runs widely.
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --locked --out wheels
      # The newest `cryptography` has no wheel for Intel macOS, so pip is told to take one that has.
      - name: Try the installed wheel
        run: |
          python -m pip install --only-binary :all: cryptography wheels/*.whl
          scripts/try-program cipherbench
      - name: Pack the wheel's program as the binary
        run: |
          mkdir dist package
          python -m zipfile --extract wheels/*.whl unpacked
          cp unpacked/*.data/scripts/cipherbench* LICENSE README.md package
          chmod +x package/cipherbench*
          package/cipherbench --version
          tar -czf "dist/cipherbench-$TARGET.tar.gz" -C package .
          cp wheels/*.whl dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
