#!/usr/bin/env bash
# usage: lint.sh BUILD_DIR | lint.sh --fix-format
set -euo pipefail
cd "$(dirname "$0")/.."

sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

if [[ $1 == --fix-format ]]; then
  sources '*.c' '*.cpp' '*.h' | xargs -0 clang-format-22 -i
  exec .venv/bin/ruff format -q .
fi

build=$1
sources '*.c' '*.cpp' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
.venv/bin/ruff format --check .
.venv/bin/ruff check .
.venv/bin/mypy
.venv/bin/python scripts/tidy.py "$build"

# These C programs include a header that tile-compile writes, and one of them CUDA's.
cuda_include=(.venv/lib/*/site-packages/nvidia/*/include/cuda.h)
compile() { "$build/bin/tile-compile" "$@" --emit=library -o "$build/lint/libgelu.so"; }
tidy() { clang-tidy-22 --quiet "$@" -- -Iexamples -isystem "$build/lint" -isystem "${cuda_include[0]%/*}"; }
compile examples/gelu.mlir --target=sm_90
tidy examples/call_gelu.c
cat examples/gelu.mlir test/Runtime/Inputs/add.mlir | compile - --target=vulkan
tidy examples/call_gelu_vulkan.c test/Runtime/Inputs/vulkan-client.c
PATH=$build/bin:$PATH examples/metal/bundle.sh "$build/lint" >/dev/null
tidy examples/metal/smoke.c

# The downstream example is a project of its own, which needs an installed copy.
cmake --install "$build" --prefix "$build/lint/prefix" >/dev/null
cmake -S examples/downstream -B "$build/lint/downstream" -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
  -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_PREFIX_PATH="$(realpath "$build/lint/prefix")" >/dev/null
cmake --build "$build/lint/downstream" --target PolyIncGen >/dev/null
.venv/bin/python scripts/tidy.py "$build/lint/downstream"
echo "Lint is clean."
