#!/usr/bin/env bash
# Usage: tools/notices.sh FOLDER [windows]. Fills FOLDER with the notices of the libraries in the Linux programs, and
# with `windows` in the Windows ones too. They come from the packages that own the files which the linker reads.
set -euo pipefail
export LC_ALL=C
root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
folder=$1
read -ra libraries < <(sed -n 's/^program_libraries = //p' "$root/tools/ninja/main.ninja" | sed 's/-pthread//; s/-l//g')
packages=()

# add_system COMPILER LIBRARY...: a library that no package owns was built here, and is left to the caller.
add_system() {
  local library owner source version
  for library in "${@:2}"; do
    owner=$(dpkg-query --search "$(realpath "$("$1" "-print-file-name=lib$library.a")")" 2>/dev/null) || continue
    owner=${owner%%: *}
    read -r source version < <(dpkg-query --show --showformat='${source:Package} ${source:Version}\n' "$owner")
    install -m 644 "/usr/share/doc/${owner%%:*}/copyright" "$folder/$source.txt"
    packages+=("$source $version")
  done
}

mkdir -p "$folder"
add_system cc c gcc "${libraries[@]}"
add_system x86_64-w64-mingw32-gcc kernel32 gcc # The Linux program carries small Windows ones, for Wine.
if [[ ${2-} == windows ]]; then
  add_system x86_64-w64-mingw32-gcc mingw32 winpthread gcc "${libraries[@]}"
  for file in "$(cd "$root" && python3 -m tools.windows_libraries)"/copyright/*; do
    cmp -s "$file" "$folder/${file##*/}.txt" || install -m 644 "$file" "$folder/${file##*/}-windows.txt"
  done
fi
printf '%s\n' "${packages[@]}" | sort -u >"$folder/packages.txt"

# Debian's notices refer to these texts instead of holding them. The LGPL 3 is an addition to the GPL 3.
for name in GPL-3 LGPL-3 LGPL-2.1 $(grep -ohP '/usr/share/common-licenses/\K[\w.-]*\w' "$folder"/*.txt | sort -u); do
  [[ ! -f /usr/share/common-licenses/$name ]] || install -m 644 "/usr/share/common-licenses/$name" "$folder/$name"
done
