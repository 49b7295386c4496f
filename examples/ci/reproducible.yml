# Copy this file to .github/workflows/. It builds twice, in two directories, and fails if any output differs.
# Set the repository variable VCWRAP_RELEASE to the address under which a vcwrap release's archives lie.
name: Reproducible build

on: [push, pull_request]

permissions:
  contents: read

env:
  VCWRAP_VERSION: 0.3.0
  TARGETS: //...

jobs:
  twice:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, system: linux, archive: tar.gz, backend: mingw }
          - { os: windows-2022, system: windows, archive: zip, backend: msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      ARCHIVE: ${{ matrix.archive }}
      BACKEND: ${{ matrix.backend }}
      RELEASE: ${{ vars.VCWRAP_RELEASE }}
      SYSTEM: ${{ matrix.system }}
      MSYS2_ARG_CONV_EXCL: "*" # or Git's bash on Windows takes //... for a path
    steps:
      - uses: actions/checkout@v4
        with: { path: first }
      - uses: actions/checkout@v4
        with: { path: second-place }

      - name: Install the compilers
        if: matrix.system == 'linux'
        run: sudo apt-get update && sudo apt-get install -y clang-19 lld-19 llvm-19 g++-mingw-w64-x86-64

      - name: Install vcwrap
        run: |
          name="vcwrap-$VCWRAP_VERSION-$SYSTEM-x86_64"
          curl -fsSLO "$RELEASE/$name.$ARCHIVE"
          if [ "$ARCHIVE" = zip ]; then unzip -q "$name.zip"; else tar -xf "$name.tar.gz"; fi
          echo "$GITHUB_WORKSPACE/$name/bin" >> "$GITHUB_PATH"

      - name: Build twice
        run: |
          top=$(pwd -W 2>/dev/null || pwd)
          for place in first second-place; do
            cd "$top/$place"
            vcwrap init "$top/$place-wrap" --backend "$BACKEND"
            bazel --output_base="$top/$place-out" --bazelrc="$top/$place-wrap/vcwrap.bazelrc" \
              build --config=vcwrap -c opt -- "$TARGETS"
          done

      - name: Compare
        run: vcwrap diff first/bazel-bin second-place/bazel-bin
