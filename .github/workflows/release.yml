# Nothing goes to PyPI, where the name belongs to another project.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  tests:
    uses: ./.github/workflows/tests.yml

  release:
    needs: tests
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - name: Build
        run: |
          python -m pip install build twine .
          test "gh-address-cr ${GITHUB_REF_NAME#v}" = "$(gh-address-cr version)"
          python -m build --outdir release
          twine check --strict release/*
          python scripts/build_plugin_payload.py
          tar -czf release/gh-address-cr-plugin.tar.gz -C dist/plugin gh-address-cr
      - name: Attach to a release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" release/* --verify-tag --notes-file CHANGELOG.md
