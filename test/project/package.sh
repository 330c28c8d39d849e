#!/usr/bin/env bash
# Usage: package.sh FOLDER
# Unpacks the .deb and the .tar.gz in FOLDER elsewhere, and tries each: here, and on emulated older processors.
set -euo pipefail
packages=$(realpath "$1")
tests=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CACHE_HOME=$scratch/cache

dpkg-deb --extract "$packages"/tilecalc_*.deb deb
mkdir tar
tar --extract --file "$packages"/tilecalc-*.tar.gz --directory tar --strip-components 1
diff --recursive deb/usr tar

tar/bin/tilecalc run tar/share/tilecalc/examples/round.json --get run.passed
tar/bin/tilecalc build tar/share/tilecalc/examples/plugins/row_sum -o row_sum.so
tar/bin/tilecalc tile RowSum x=8x1024 --plugin row_sum.so --get tiling_data.rows | grep -x 8
tar/bin/tilecalc run Affine x=1000 --plugin tar/share/tilecalc/examples/plugins/affine --get run.passed | grep -x true

"$tests/emulated.sh" tar/bin/tilecalc
[[ $(uname -m) == x86_64 ]] || exit 0
for processor in qemu64 Nehalem Haswell-noTSX,check=off; do
  echo "$processor"
  "$tests/emulated.sh" qemu-x86_64 -cpu "$processor" tar/bin/tilecalc
done
