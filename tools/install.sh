#!/usr/bin/env bash
# Installs the built Linux program under a prefix, with its helper, manual and shell completion.
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

case $#:${1-} in
  2:--prefix) prefix=$2 ;;
  1:--prefix=*) prefix=${1#*=} ;;
  *) prefix= ;;
esac
if [[ -z $prefix ]]; then
  echo "usage: ./dev install --prefix DIR" >&2
  exit 2
fi
# No shell expands the tilde of --prefix=~/.local. DESTDIR is for those who build a system's packages.
[[ $prefix != \~/* ]] || prefix=$HOME${prefix#\~}
prefix=${DESTDIR-}$(realpath --canonicalize-missing --no-symlinks -- "$prefix")
if ! mkdir -p "$prefix/bin" 2>/dev/null || [[ ! -w $prefix/bin ]]; then
  echo "dev: cannot write in $prefix/bin; name a prefix of your own, such as ~/.local" >&2
  exit 1
fi

vcwrap=$root/build/bin/vcwrap

# printed FILE ARGUMENT...: installs what vcwrap prints.
printed() {
  "$vcwrap" "${@:2}" | install -D -m 644 /dev/stdin "$prefix/share/$1"
}

install -D --strip "$root/build/bin/vcwrap-inspect" "$prefix/libexec/vcwrap/vcwrap-inspect"
install -D --strip "$vcwrap" "$prefix/bin/vcwrap"
install -D -m 644 -t "$prefix/share/doc/vcwrap" "$root"/{CHANGELOG.md,LICENSE,README.md,SECURITY.md,THIRD_PARTY.md}
if [[ -d /usr/share/common-licenses ]]; then
  "$root/tools/notices.sh" "$prefix/share/doc/vcwrap/licenses"
else
  echo "dev: before you pass vcwrap on, add this system's notices of the libraries in THIRD_PARTY.md" >&2
fi
install -D -m 644 -t "$prefix/share/doc/vcwrap/docs" "$root"/docs/*.md
printed man/man1/vcwrap.1 manual
printed bash-completion/completions/vcwrap completion bash
printed zsh/site-functions/_vcwrap completion zsh
printed fish/vendor_completions.d/vcwrap.fish completion fish
printed vcwrap/completion.ps1 completion powershell
echo "Installed $prefix/bin/vcwrap"
