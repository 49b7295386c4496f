name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ./dev test tests/project/test_package.py
      - run: ./dev package
      - name: Check that the tag is the program's version
        run: test "$(build/bin/vcwrap --version)" = "vcwrap ${GITHUB_REF_NAME#v}"
      - name: Add the sources that the LGPL asks to have beside the programs
        working-directory: dist
        run: |
          sed -i 's/^Types: deb$/Types: deb deb-src/' /etc/apt/sources.list.d/debian.sources
          apt-get update
          mkdir lgpl-sources
          tar -xOf vcwrap-*.tar.gz --wildcards '*/licenses/packages.txt' | grep -E '^(glibc|nettle) ' | tr ' ' = |
            (cd lgpl-sources && xargs apt-get source --download-only)
          tar --remove-files -cf lgpl-sources.tar lgpl-sources
      - uses: actions/upload-artifact@v6
        with:
          name: archives
          path: dist
          if-no-files-found: error

  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: archives
      - run: sha256sum --check SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes SHA256SUMS vcwrap-* lgpl-sources.tar
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
