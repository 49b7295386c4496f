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

defaults:
  run:
    shell: bash

jobs:
  build:
    if: vars.ACCEPT_LICENSE != ''
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: ./dev package
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: dist
          if-no-files-found: error

  linux-tests:
    if: vars.ACCEPT_LICENSE != ''
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --privileged # for Bazel's sandbox and bubblewrap
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl git msitools
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The tests build the first release from the history.
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ./dev build
      - run: build/bin/vcwrap fetch --list
      - run: >-
          build/bin/vcwrap fetch /opt/studio --toolset 14.44 --sdk 26100 --target x64,x86 --asan --atl
          --accept-license "$ACCEPT_LICENSE"
      - run: VCWRAP_TEST_VS=/opt/studio ./dev test --full

  toolchains:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, backend: msvc, parts: --toolset auto --cuda 11.8 }
          - { os: windows-latest, backend: msvc, parts: --toolset auto --cuda 13.0 --cuda-libs curand --cudnn 9.14 }
          - { os: windows-latest, backend: msvc, parts: "--toolset 14.29 --target x64,x86,arm64" }
          - { os: windows-latest, backend: clang-cl, parts: --toolset auto --llvm 21 }
          - { os: ubuntu-22.04, backend: clang-cl, parts: --toolset 14.44 --llvm 19 }
          - { os: ubuntu-22.04, backend: native, parts: --cuda 12.9 --cuda-libs curand --cudnn 9.14 }
    runs-on: ${{ matrix.os }}
    env:
      BACKEND: ${{ matrix.backend }}
      PARTS: ${{ matrix.parts }}
      USE_BAZEL_VERSION: 7.7.1
      MSYS2_ARG_CONV_EXCL: "*"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: archives
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes msitools && tar -xf vcwrap-*.tar.gz
      - if: runner.os == 'Windows'
        run: unzip -q vcwrap-*.zip
      - name: Fetch, and fetch again from the lock without a network
        run: |
          mv vcwrap-*-x86_64 release
          read -ra parts <<<"$PARTS"
          release/bin/vcwrap fetch first "${parts[@]}" --accept-license "$ACCEPT_LICENSE"
          release/bin/vcwrap fetch second --locked first/fetch.lock --offline --accept-license "$ACCEPT_LICENSE"
          diff --recursive first second
          cp first/fetch.lock examples/hello
          rm -rf first second
      - name: Build with one declaration
        working-directory: examples/hello
        run: |
          cat >MODULE.bazel <<END
          bazel_dep(name = "rules_cc", version = "0.0.9")
          bazel_dep(name = "rules_vcwrap")
          local_path_override(module_name = "rules_vcwrap", path = "../../release")
          vcwrap = use_extension("@rules_vcwrap//bazel:extensions.bzl", "vcwrap")
          vcwrap.toolchain(backend = "$BACKEND", fetch = "//:fetch.lock", accept_license = ["$ACCEPT_LICENSE"])
          use_repo(vcwrap, "vcwrap")
          register_toolchains("@vcwrap//:all")
          END
          if [[ $PARTS == *--cuda* ]]; then
            mkdir kernel
            echo '__global__ void kernel() {} int main() { kernel<<<1, 1>>>(); }' >kernel/kernel.cu
            cat >kernel/BUILD <<END
          load("@vcwrap//:cuda.bzl", "cuda_library")
          cuda_library(name = "kernel", srcs = ["kernel.cu"], copts = ["--cuda-gpu-arch=sm_80"], alwayslink = True)
          cc_binary(name = "program", deps = [":kernel"])
          END
          fi
          case $RUNNER_OS:$BACKEND in
            Windows:*) bazel --output_user_root=C:/b test --platforms=@vcwrap//:windows_x86_64 //... ;;
            *:native) bazel test --platforms=@vcwrap//:linux_x86_64 //... ;;
            *) bazel build --platforms=@vcwrap//:windows_x86_64 //... ;;
          esac
