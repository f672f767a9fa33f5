#!/usr/bin/env bash
# usage: bundle.sh DIR
# Writes the smoke test for a Mac, which there needs no tile-compile.
set -euo pipefail
here=$(dirname "$0")
output=${1:?usage: bundle.sh DIR}
PATH=$PATH:$here/../../build/bin

mkdir -p "$output"
compile() {
  cat "$here"/../{gelu,histogram,rmsnorm}.mlir | tile-compile - --target=apple "$@"
}
compile --emit=air -o "$output/kernels.ll"
compile --emit=msl -o "$output/kernels.metal"
sed -n 's/^; //p' "$output/kernels.ll" >"$output/kernels.h"
cp "$here"/{host.h,host.m,run.sh,smoke.c} "$output"
echo "On a Mac, run: sh $output/run.sh"
