name: Real rules

# No package registry has today's rules_cc, so the usual tests use stand-ins. These take the real ones.
on:
  push:
    branches: [main]
  pull_request:
    paths: ["bazel/**", "MODULE.bazel", "toolchains/write/**", "tests/bazel/**", "tests/cuda/**"]
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: debian:12
      options: --privileged # for Bazel's sandbox, and the remote worker's
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: grep -rlw --include='test_*.py' real_rules tests | xargs ./dev test --all
        env:
          VCWRAP_TEST_RULES: registry
