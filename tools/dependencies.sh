# shellcheck shell=bash
# Sourced by ./dev: installs system packages and the Python environment.

cache=${VCWRAP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/vcwrap}

declare -A debian_packages=(
  [build]="ninja-build gcc libc6-dev g++-mingw-w64-x86-64 zlib1g-dev libz-mingw-w64-dev libclang-19-dev"
  [python]="python3 python3-venv ca-certificates"
  [cross]="g++ clang-19 clang-tools-19 lld-19 llvm-19 wine wine64"
  [quick]="check pkgconf libwine-dev clangd-19 curl gcab mandoc msitools xz-utils zip"
  [test]="libclang-rt-19-dev bubblewrap nginx-light dpkg-dev debian-archive-keyring git time unzip
    fish gdb lldb-19 zsh ccache make openssl"
  [lint]="clang-format-19 clang-tidy-19 shellcheck check git"
  [bench]="ccache"
)

say() {
  printf 'dev: %s\n' "$*" >&2
}

die() {
  say "$@"
  exit 1
}

# logged COMMAND...: keeps the command's output in a log, which a failure names.
logged() {
  local log
  log=$(mktemp -t vcwrap-dev.XXXXXX)
  if ! "$@" >"$log" 2>&1; then
    tail -n 15 "$log" >&2
    die "this failed: $*; all of its output is in $log"
  fi
  rm "$log"
}

is_debian_12() {
  grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# need_packages GROUP...: installs what is missing on Debian 12. Elsewhere it only names the packages.
need_packages() {
  local group package missing=() as_root=()
  for group; do
    for package in ${debian_packages[$group]}; do
      is_installed "$package" || missing+=("$package")
    done
  done
  ((${#missing[@]})) || return 0
  if ! is_debian_12; then
    say "this is not Debian 12, so going on with what is here; this needs the like of: ${missing[*]}"
    return 0
  fi
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "packages are missing; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing Debian packages: ${missing[*]}"
  "${as_root[@]}" apt-get -qq update || say "some package lists could not be updated"
  logged "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -q -o DPkg::Lock::Timeout=300 install -y --no-install-recommends "${missing[@]}"
}

find_python() {
  local python
  for python in /usr/bin/python3 python3; do
    if "$python" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  die "Python 3.11 or later is missing; install it, with its venv module"
}

# Puts an environment with tools/requirements.txt first on PATH, and the test rigs on Python's path.
need_python() {
  local python environment
  mkdir -p "$cache"
  environment=$(realpath "$cache")/python-$(sha256sum tools/requirements.txt | cut -c 1-8)
  (
    flock 9
    [[ ! -e $environment/done ]] || exit 0
    python=$(find_python)
    say "installing into $environment: $(grep -v '^#' tools/requirements.txt | xargs)"
    "$python" -m venv --clear "$environment"
    logged "$environment/bin/python" -m pip install --quiet --disable-pip-version-check -r tools/requirements.txt
    touch "$environment/done"
  ) 9>"$environment.lock"
  export PATH=$environment/bin:$PATH PYTHONPATH=$PWD:$PWD/tests
}
