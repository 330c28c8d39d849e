#!/usr/bin/env bash
# Usage: package.sh ARCH
# Unpacks the packages that `make package` has made elsewhere, and tries each. Other processors run under qemu.
set -euo pipefail
arch=$1
root=$(realpath "$(dirname "$0")/../..")
packages=$root/build-package/$arch
toolchain=$root/build/toolchain
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CACHE_HOME=$scratch/cache

fail() { echo "FAILED: $*" >&2 && exit 1; }

# Usage: finds TEXT COMMAND...
finds() {
  local code=0
  "${@:2}" >output 2>&1 || code=$?
  if ((code != 1)) || ! grep -qF "$1" output; then cat output >&2 && fail "${*:2} does not find $1"; fi
}

programs_in() { find "$1/bin/tilecalc" "$1/libexec" -type f; }

asks_only_for_old_glibc() {
  local program
  for program in $(programs_in "$1"); do
    readelf --dynamic "$program" | grep -E 'NEEDED|R(UN)?PATH' |
      grep -vE '\[(lib(c|m|dl|pthread|rt|gcc_s)|ld-linux-[a-z0-9-]+)\.so\.[0-9]\]' && fail "$program needs the above"
    readelf --version-info "$program" | grep -oP 'Name: \K\S+' |
      grep -vE '^(GLIBC_2\.([0-9]|1[0-9]|2[0-8])|GCC_[3-7])(\.[0-9]+)*$' && fail "$program needs the above"
  done
  return 0
}

use_old_glibc() {
  local program
  for program in $(programs_in "$1"); do
    patchelf --set-interpreter "$scratch/system/ld-2.28.so" "$program"
    patchelf --force-rpath --set-rpath "$scratch/system" "$program"
  done
}

# Puts a script in the place of each program, since an emulated program starts others without the emulator.
emulate() {
  local program
  for program in $(programs_in "$1"); do
    mv "$program" "$program.elf"
    # shellcheck disable=SC2016 # the script expands these
    printf '#!/bin/sh\nexec qemu-%s "$0.elf" "$@"\n' "$arch" >"$program"
    chmod +x "$program"
  done
}

runs_and_finds_faults() {
  local tilecalc=$1/bin/tilecalc examples=$1/share/tilecalc/examples
  "$tilecalc" run "$examples/round.json" --get run.passed
  "$tilecalc" run Affine x=1000 --plugin "$examples/plugins/affine" --get run.passed | grep -x true
  "$tilecalc" build "$examples/plugins/row_sum" -o row_sum.so
  "$tilecalc" tile RowSum x=8x1024 --plugin row_sum.so --get tiling_data.rows | grep -x 8
  finds 'ub_overflow at centre.cpp:20' "$tilecalc" run Centre x=64x24065 --plugin "$examples/plugins/centre"
  finds 'SIGFPE (an integer division by zero, or one that overflows) at row_norm.cpp:38' \
    "$tilecalc" tile RowNorm x=64x12161 --plugin "$examples/plugins/row_norm"
}

# These cross between the package's C++ runtime and that of the user's library, or depend on the processor.
reports_what_user_code_does() {
  local tilecalc=$1/bin/tilecalc faults=(--plugin "$root/test/sim/kernels/faults" x=128 faulty=true)
  mkdir -p noisy
  cat >noisy/noisy.cpp <<'END'
#include <iostream>
#include <stdexcept>
#include "register/op_impl_registry.h"
ge::graphStatus Tile(gert::TilingContext* context) {
  if (context->GetInputShape(0)->GetStorageShape().GetDim(0) > 1) throw std::out_of_range("too long");
  std::cout << "too short" << std::endl;
  return ge::GRAPH_FAILED;
}
IMPL_OP_OPTILING(Noisy).Tiling(Tile);
END
  finds 'std::out_of_range (too long) at noisy.cpp:5' "$tilecalc" tile Noisy x=2 --plugin noisy
  finds 'printed: too short' "$tilecalc" tile Noisy x=1 --plugin noisy
  finds 'the kernel dies of SIGFPE' "$tilecalc" run Faults trial=division "${faults[@]}"
  finds 'kernel_crash at faults.cpp' "$tilecalc" run Faults trial=division "${faults[@]}"
  finds 'recurse without end' "$tilecalc" run Faults trial=recursion "${faults[@]}"
  finds 'kernel_timeout at faults.cpp' "$tilecalc" run Faults trial=scalar_loop --timeout 1 "${faults[@]}"
  finds 'pipe_race at faults.cpp' "$tilecalc" run Faults trial=pipe_race "${faults[@]}"
  finds 'out_of_bounds at product.asc' "$tilecalc" launch "$root/examples/programs/product.asc" -D FORGET_THE_TAIL -- 100
}

# The whole sets are run too, if they are at hand.
passes_vectors() {
  local folder
  for folder in "$root/test/vectors" "${TILECALC_SHARED:-$root/../shared}/vectors"; do
    [[ -d $folder ]] || continue
    "$1/bin/tilecalc" check "$folder"/*.jsonl | tail -n 1
    "$1/bin/tilecalc" run "$folder/numeric" --allow ub_overflow --get run.passed | sort | uniq -c
  done
}

dpkg-deb --extract "$packages"/tilecalc_*.deb deb
dpkg-deb --field "$packages"/tilecalc_*.deb Depends | grep -xE 'libc6 \(>= 2\.(1[0-9]|2[0-8])\)'
mkdir tar
tar --extract --file "$packages"/tilecalc-*.tar.gz --directory tar --strip-components 1
diff --recursive deb/usr tar
"$toolchain/bin/pip" install --quiet --no-deps --no-index --root-user-action ignore --target wheel \
  --platform "manylinux_2_28_$arch" "$packages"/tilecalc-*.whl
prefixes=(deb/usr tar wheel)

for prefix in "${prefixes[@]}"; do
  asks_only_for_old_glibc "$prefix"
  [[ -s $prefix/share/doc/tilecalc/licences/libdw-dev ]] || fail "$prefix has no notices"
done

if [[ $arch == "$(uname -m)" ]]; then
  echo "On this machine:"
  for prefix in "${prefixes[@]}"; do runs_and_finds_faults "$prefix"; done
  reports_what_user_code_does tar
  passes_vectors tar
  PYTHONPATH=$scratch/wheel /usr/bin/python3 -B -m pytest -q -p no:cacheprovider "$root/test/python"
fi

echo "On glibc 2.28:"
export CXX=$toolchain/bin/$arch-conda-linux-gnu-g++
mkdir system
cp -a "$("$CXX" -print-sysroot)"/lib64/*.so* system
for library in libgcc_s.so.1 libstdc++.so.6; do cp -L "$("$CXX" -print-file-name="$library")" system; done
for prefix in "${prefixes[@]}"; do
  use_old_glibc "$prefix"
  [[ $arch == "$(uname -m)" ]] || emulate "$prefix"
  runs_and_finds_faults "$prefix"
done
reports_what_user_code_does tar
passes_vectors tar

[[ $arch == x86_64 && $arch == "$(uname -m)" ]] || exit 0
emulate tar
for processor in qemu64 Nehalem Haswell-noTSX,check=off; do
  echo "On $processor:"
  QEMU_CPU=$processor passes_vectors tar
done
