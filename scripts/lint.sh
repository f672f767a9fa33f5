#!/usr/bin/env bash
# usage: lint.sh BUILD_DIR | lint.sh --fix-format
set -euo pipefail
cd "$(dirname "$0")/.."

sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

if [[ $1 == --fix-format ]]; then
  sources '*.c' '*.cpp' '*.h' | xargs -0 clang-format-22 -i
  exec .venv/bin/ruff format -q .
fi

sources '*.c' '*.cpp' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
.venv/bin/ruff format --check .
.venv/bin/ruff check .
.venv/bin/mypy
.venv/bin/python scripts/tidy.py "$1"

# The C examples include a header that tile-compile writes, and one of them CUDA's.
cuda_include=(.venv/lib/*/site-packages/nvidia/*/include/cuda.h)
for pair in sm_90:call_gelu.c vulkan:call_gelu_vulkan.c; do
  "$1/bin/tile-compile" examples/gelu.mlir --target="${pair%:*}" --emit=library -o "$1/lint/libgelu.so"
  clang-tidy-22 --quiet "examples/${pair#*:}" -- -isystem "$1/lint" -isystem "${cuda_include[0]%/*}"
done

# The downstream example is a project of its own, which needs an installed copy.
cmake --install "$1" --prefix "$1/lint/prefix" >/dev/null
cmake -S examples/downstream -B "$1/lint/downstream" -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
  -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_PREFIX_PATH="$(realpath "$1/lint/prefix")" >/dev/null
cmake --build "$1/lint/downstream" --target PolyIncGen >/dev/null
.venv/bin/python scripts/tidy.py "$1/lint/downstream"
echo "Lint is clean."
