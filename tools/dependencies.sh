# shellcheck shell=bash
# Sourced by ./dev: installs system packages and the Python environment.

cache=${VCWRAP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/vcwrap}

# The LLVM that the tests and the linters' settings were made with.
preferred_llvm=19

# A group, the package, and what shows that a system without apt has it: a program, a <header> or static library for
# Linux, or a windows<header> for MinGW-w64. @ is LLVM's version. Of packages with | between them, apt gets the first
# that it has. The package - is one that tools/windows_libraries.py builds.
requirements='
build   ninja-build                    ninja
build   gcc                            cc
build   libc6-dev                      libc.a
build   libclang-@-dev                 <clang-c/Index.h>
build   zlib1g-dev                     libz.a
build   libjansson-dev                 libjansson.a
build   nettle-dev                     libnettle.a
build   libutf8proc-dev                libutf8proc.a
build   libarchive-dev                 libarchive.a
build   liblzma-dev                    liblzma.a
build   g++-mingw-w64-x86-64           x86_64-w64-mingw32-gcc
windows libz-mingw-w64-dev             windows<zlib.h>
windows -                              windows<jansson.h>
windows -                              windows<nettle/sha2.h>
windows -                              windows<utf8proc.h>
windows -                              windows<archive.h>
windows -                              windows<lzma.h>
python  python3.11-venv|python3-venv   python3
python  ca-certificates
python  dpkg-dev
cross   g++                            c++
cross   g++-mingw-w64-x86-64           x86_64-w64-mingw32-g++
cross   clang-@                        clang
cross   clang-tools-@                  clang-cl
cross   lld-@                          lld-link
cross   llvm-@                         llvm-lib
cross   wine                           wine
cross   wine64|wine
quick   bubblewrap                     bwrap
quick   check                          <check.h>
quick   pkgconf                        pkg-config
quick   libwine-dev                    <wine/windows/windows.h>
quick   clangd-@                       clangd
quick   curl                           curl
quick   gcab                           gcab
quick   mandoc                         mandoc
quick   msitools                       msiextract
quick   xz-utils                       xz
quick   zip                            zip
test    libclang-rt-@-dev|libclang-common-@-dev
test    nginx-light|nginx              nginx
test    git                            git
test    time                           time
test    unzip                          unzip
test    fish                           fish
test    gdb                            gdb
test    lldb-@                         lldb
test    zsh                            zsh
test    ccache                         ccache
test    make                           make
test    openssl                        openssl
test    strace                         strace
lint    clang-format-@                 clang-format
lint    clang-tidy-@                   clang-tidy
lint    shellcheck                     shellcheck
lint    check                          <check.h>
lint    git                            git
bench   ccache                         ccache
'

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

has_apt() {
  type -P apt-get >/dev/null && type -P dpkg-query >/dev/null
}

# required GROUP...: prints the package and the sign of each requirement of these groups.
required() {
  local group rest
  while read -r group rest; do
    [[ -z $group || " $* " != *" $group "* ]] || echo "$rest"
  done <<<"$requirements"
}

shows() {
  local mingw=(x86_64-w64-mingw32-gcc -idirafter "${WINDOWS_LIBRARIES-}/include")
  case $1 in
    windows\<*) "${mingw[@]}" -E - <<<"#include ${1#windows}" ;;
    \<*) cc -idirafter "$("${LLVM_CONFIG:-llvm-config}" --prefix)/include" -E - <<<"#include $1" ;;
    *.a) [[ $(cc "-print-file-name=$1") == /* ]] ;;
    *) PATH=$PATH:/usr/sbin type -P "$1" || type -P "$1-$preferred_llvm" ;;
  esac >/dev/null 2>&1
}

stop_if_missing() {
  local package sign missing=()
  while read -r package sign; do
    package=${package%%|*}
    if [[ -n $sign ]] && ! shows "$sign"; then
      [[ $package == - ]] || sign+=" (on Debian, ${package/@/$preferred_llvm})"
      missing+=("  ${sign/#windows</MinGW-w64\'s <}")
    fi
  done < <(required "$@")
  ((${#missing[@]} == 0)) ||
    die "this system has no apt, so install these yourself and run this again:"$'\n'"$(printf '%s\n' "${missing[@]}")"
}

# Sets VCWRAP_LLVM_VERSION: the preferred one, or else the next newer one that apt has, or else its newest.
choose_llvm() {
  local version
  export VCWRAP_LLVM_VERSION=$preferred_llvm
  [[ $installed != *" libclang-$preferred_llvm-dev "* ]] || return 0
  for version in $(apt-cache pkgnames libclang- | sed -n 's/^libclang-\([0-9]*\)-dev$/\1/p' | sort -n); do
    VCWRAP_LLVM_VERSION=$version
    ((version < preferred_llvm)) || break
  done
}

# Sets `missing` to the requirements of these groups that are not installed.
find_missing() {
  local choices package installed
  installed=" $(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | xargs) "
  choose_llvm
  missing=()
  while read -r choices _; do
    choices=${choices//@/$VCWRAP_LLVM_VERSION}
    for package in ${choices//|/ }; do
      [[ $package != - && $installed != *" $package "* ]] || continue 2
      # What comes later stands in only where apt lacks this one.
      [[ $choices != *"$package|"* ]] || ! apt_has "$package" || break
    done
    [[ " ${missing[*]} " == *" $package "* ]] || missing+=("$package")
  done < <(required "$@")
}

apt_has() {
  [[ $(apt-cache show --no-all-versions "$1" 2>/dev/null) == "Package: $1"$'\n'* ]]
}

# need_packages GROUP...: installs what is missing with apt. Without apt, it lists all that is missing and stops.
need_packages() {
  local missing as_root=()
  if ! has_apt; then
    stop_if_missing "$@"
    return
  fi
  find_missing "$@"
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "packages are missing; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get -qq update || say "some package lists could not be updated"
  find_missing "$@" # The new lists may offer other versions.
  say "installing packages: ${missing[*]}"
  logged "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -q -o DPkg::Lock::Timeout=300 install -y --no-install-recommends "${missing[@]}"
}

find_python() {
  local python
  for python in /usr/bin/python3 python3 /usr/bin/python3.11; do
    if "$python" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  die "Python 3.11 or later is missing; install it, with its venv module"
}

# It needs the groups `windows` and `python`.
need_windows_libraries() {
  [[ -n ${WINDOWS_LIBRARIES-} ]] || ! has_apt || "$(find_python)" -m tools.windows_libraries >/dev/null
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
