# The registry's machines accept no vendor's licence, so they only load the module.
matrix:
  platform: [debian11, ubuntu2204, windows]
  bazel: [7.x, 8.x]
tasks:
  verify_targets:
    name: Verify build targets
    platform: ${{ platform }}
    bazel: ${{ bazel }}
    build_targets:
      - "@rules_vcwrap//bazel:all"
