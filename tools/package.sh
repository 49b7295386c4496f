#!/usr/bin/env bash
# Makes the release archives and their checksums from the built programs. The same sources give the same bytes.
set -euo pipefail
export LC_ALL=C
umask 022
root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

case $#:${1-} in
  0:) out=$root/dist ;;
  2:--out) out=$(realpath --canonicalize-missing -- "$2") ;;
  *)
    echo "usage: ./dev package [--out DIR]" >&2
    exit 2
    ;;
esac

cd "$root"
source tools/dependencies.sh
need_packages python
need_python

version=$(build/bin/vcwrap --version | cut -d ' ' -f 2)
grep -q "^    version = \"$version\",$" MODULE.bazel || die "MODULE.bazel does not have the program's version, $version"
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
linux=vcwrap-$version-linux-x86_64
windows=vcwrap-$version-windows-x86_64

# A program that is linked against this system's C library needs one as new. The helper cannot be static.
link_helper() {
  local sysroot objects=build/objects/linux
  sysroot=$(python -m tools.pinned glibc-2.17)/x86_64-conda-linux-gnu/sysroot
  cc -O2 -D_GNU_SOURCE -c tools/old_glibc.c -o "$stage/old_glibc.o"
  cc --sysroot="$sysroot" -B "$sysroot/usr/lib64" -L "$sysroot/usr/lib64" -s -no-pie -Wl,--gc-sections -o "$1" \
    "$stage/old_glibc.o" $objects/inspect.a $objects/vcwrap.a "$(cc -print-file-name=libutf8proc.a)" -ldl ||
    die "vcwrap-inspect does not link against glibc 2.17; make releases on Debian 12"
}

DESTDIR='' tools/install.sh --prefix "$stage/$linux" >/dev/null
link_helper "$stage/$linux/libexec/vcwrap/vcwrap-inspect"
cp -r MODULE.bazel BUILD.bazel LICENSE bazel "$stage/$linux"
touch "$stage/$linux/WORKSPACE"

# Each archive is also the Bazel module, and one MODULE.bazel names one archive for every host: so each has both builds.
cp build/windows/vcwrap{,-inspect}.exe "$stage/$linux/libexec/vcwrap"
tools/notices.sh "$stage/$linux/share/doc/vcwrap/licenses" windows
cd "$stage"
chmod -R u=rwX,go=rX "$linux"
cp -r "$linux" "$windows"
mv "$windows/bin/vcwrap" "$windows/libexec/vcwrap"
mv "$windows"/libexec/vcwrap/*.exe "$windows/bin"

tar --create --format=ustar --sort=name --mtime=2010-01-01T00:00Z --owner=0 --group=0 --numeric-owner "$linux" |
  gzip --no-name --best >"$linux.tar.gz"
mapfile -t files < <(find "$windows" -type f | sort)
"$root/build/bin/vcwrap" zip cC "$windows.zip" "${files[@]}"
sha256sum "$linux.tar.gz" "$windows.zip" >SHA256SUMS

mkdir -p "$out"
mv "$linux.tar.gz" "$windows.zip" SHA256SUMS "$out"
say "wrote into $out:"
cat "$out/SHA256SUMS"
