# Fetches from the vendors' own servers, and runs the real compilers on Linux and on Windows.
# It runs only once the repository's variable ACCEPT_LICENSE says "microsoft,nvidia".
name: Vendors

on:
  workflow_dispatch:
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

env:
  ACCEPT_LICENSE: ${{ vars.ACCEPT_LICENSE }}
  MSYS2_ARG_CONV_EXCL: "*" # Git's bash would rewrite Bazel's labels as paths.

defaults:
  run:
    shell: bash

jobs:
  build:
    if: vars.ACCEPT_LICENSE != ''
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ./dev package
      - uses: actions/upload-artifact@v6
        with:
          name: archives
          path: dist
          if-no-files-found: error

  linux-tests:
    if: vars.ACCEPT_LICENSE != ''
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --privileged # for Bazel's sandbox and bubblewrap
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl git msitools
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ./dev build
      - run: build/bin/vcwrap fetch --list
      - run: >-
          build/bin/vcwrap fetch /opt/studio --toolset 14.44 --sdk 26100 --target x64,x86 --asan --atl
          --accept-license "$ACCEPT_LICENSE"
      - run: VCWRAP_TEST_VS=/opt/studio ./dev test --full

  runners-visual-studio:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, windows-2025] # Visual Studio 2022 and 2026
        bazel: [0.26.1, 7.7.1]
    runs-on: ${{ matrix.os }}
    env:
      USE_BAZEL_VERSION: ${{ matrix.bazel }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: archives
      - run: unzip -q vcwrap-*.zip && mv vcwrap-*-x86_64 release
      - run: release/bin/vcwrap list && release/bin/vcwrap init C:/wrap --backend msvc --bazel "$USE_BAZEL_VERSION"
      - name: Build through BAZEL_VC
        working-directory: examples/bazel_vc
        env:
          BAZEL_VC: C:\wrap\VC
        run: |
          echo "import C:/wrap/vcwrap.bazelrc" >.bazelrc
          bazel build //:hello
          bazel-bin/hello.exe
      - name: Test a debug build with the generated toolchain
        if: matrix.bazel != '0.26.1'
        working-directory: examples/hello
        run: |
          echo "import C:/wrap/vcwrap.bazelrc" >.bazelrc
          bazel test --config=vcwrap -c dbg --test_output=errors //...
      - run: release/bin/vcwrap verify C:/wrap

  fetched:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-2022, bazel: 7.7.1, backend: msvc, parts: --toolset auto --cuda 11.8 }
          - { os: windows-2025, bazel: 8.7.0, backend: msvc, parts: --toolset auto --cuda 13 --cudnn 9 }
          - { os: windows-2025, bazel: 7.7.1, backend: msvc, parts: "--toolset 14.29 --target x64,x86,arm64" }
          - { os: windows-2025, bazel: 9.0.0, backend: clang-cl, parts: --toolset auto --llvm 21 }
          - { os: ubuntu-24.04, bazel: 9.0.0, backend: msvc, parts: --toolset 14.44 --cuda 13.0 }
          - { os: ubuntu-24.04, bazel: 8.7.0, backend: clang-cl, parts: --toolset auto --llvm 19 }
          - { os: ubuntu-24.04, bazel: 7.7.1, backend: native, parts: --cuda 12.9 --cuda-libs curand }
    runs-on: ${{ matrix.os }}
    env:
      BACKEND: ${{ matrix.backend }}
      PARTS: ${{ matrix.parts }}
      USE_BAZEL_VERSION: ${{ matrix.bazel }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: archives
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends libxml2 msitools wine wine64
          tar -xf vcwrap-*.tar.gz
      - if: runner.os == 'Windows'
        name: Unpack, and remove the debug runtime that the runner's Visual Studio has installed
        run: |
          unzip -q vcwrap-*.zip
          rm -f /c/Windows/System32/{msvcp140d,ucrtbased,vcruntime140d,vcruntime140_1d}.dll
      - name: Fetch, and fetch the same files again from the lock without a network
        run: |
          mv vcwrap-*-x86_64 release
          read -ra parts <<<"$PARTS"
          release/bin/vcwrap fetch tools-1 "${parts[@]}" --cache downloads --accept-license "$ACCEPT_LICENSE"
          mv tools-1/.fetch inventories
          mv tools-1/fetch.lock examples/hello
          rm -rf tools-1
          release/bin/vcwrap fetch tools-2 --locked examples/hello/fetch.lock --cache downloads --offline \
            --accept-license "$ACCEPT_LICENSE"
          diff --recursive inventories tools-2/.fetch
          rm -rf tools-2 downloads
      - name: Build and test with one declaration
        working-directory: examples/hello
        run: |
          cat >MODULE.bazel <<END
          bazel_dep(name = "rules_cc", version = "0.0.9")
          bazel_dep(name = "rules_vcwrap")
          local_path_override(module_name = "rules_vcwrap", path = "../../release")
          vcwrap = use_extension("@rules_vcwrap//bazel:extensions.bzl", "vcwrap")
          vcwrap.toolchain(
              name = "vcwrap",
              backend = "$BACKEND",
              fetch = "//:fetch.lock",
              accept_license = "$ACCEPT_LICENSE".split(","),
          )
          use_repo(vcwrap, "vcwrap")
          register_toolchains("@vcwrap//:all")
          END
          if [[ $PARTS == *--cuda* ]]; then
            mkdir kernel
            echo '__global__ void kernel() {} int main() { kernel<<<1, 1>>>(); }' >kernel/kernel.cu
            cat >kernel/BUILD <<END
          load("@rules_cc//cc:defs.bzl", "cc_binary")
          load("@vcwrap//:cuda.bzl", "cuda_library")
          cuda_library(name = "kernel", srcs = ["kernel.cu"], copts = ["--cuda-gpu-arch=sm_80"], alwayslink = True)
          cc_binary(name = "program", deps = [":kernel"])
          END
          fi
          platform=windows_x86_64
          [[ $BACKEND != native ]] || platform=linux_x86_64
          for mode in fastbuild dbg; do
            bazel test --platforms="@vcwrap//:$platform" -c "$mode" --test_output=errors //...
          done
          if [[ $RUNNER_OS:$BACKEND == Linux:clang-cl ]]; then
            bazel coverage --platforms="@vcwrap//:$platform" --experimental_generate_llvm_lcov //...
            grep -q '^DA:' bazel-testlogs/greeting_test/coverage.dat
          fi
