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

# The C example includes CUDA's header, and one that tile-compile writes.
"$1/bin/tile-compile" examples/gelu.mlir --target=sm_90 --emit=library -o "$1/lint/libgelu.so"
cuda_include=(.venv/lib/*/site-packages/nvidia/*/include/cuda.h)
clang-tidy-22 --quiet examples/*.c -- -isystem "$1/lint" -isystem "${cuda_include[0]%/*}"
echo "Lint is clean."
