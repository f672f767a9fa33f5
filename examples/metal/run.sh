#!/bin/sh
# Run this in the folder that bundle.sh made, on macOS 26 with Apple silicon,
# Xcode and its Metal toolchain.
set -eu
cd "$(dirname "$0")"

xcrun -sdk macosx clang -fwrapv -fobjc-arc smoke.c host.m \
  -framework Foundation -framework Metal -o smoke
echo "From Metal source:"
xcrun -sdk macosx metal -fno-fast-math kernels.metal -o source.metallib
./smoke source.metallib

echo "From AIR:"
xcrun -sdk macosx metal -c -x ir kernels.ll -o kernels.air
xcrun -sdk macosx metallib kernels.air -o kernels.metallib
./smoke kernels.metallib
