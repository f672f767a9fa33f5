// RUN: tile-compile %s --target=sm_90 --pipeline-options='versions=fast unroll=false' \
// RUN:   | FileCheck %s --check-prefix=ROLLED
// RUN: tile-compile %s --target=sm_90 --pipeline-options='versions=fast' \
// RUN:   | FileCheck %s --check-prefix=UNROLLED --implicit-check-not=.local --implicit-check-not=bra

// Neither LLVM nor ptxas may unroll what tile-unroll has not.
//     ROLLED: .pragma "nounroll"
//     ROLLED: ld.global{{.*}}.v4
// ROLLED-NOT: ld.global

// Once it has, the tile is in registers and constant offsets are in the accesses.
// UNROLLED-DAG: ld.global{{.*}}.v4{{.*}}, [[[FROM:%rd[0-9]+]]];
// UNROLLED-DAG: ld.global{{.*}}.v4{{.*}}, [[[FROM]]+1536];
// UNROLLED-DAG: st.global.v4{{.*}} [%rd{{[0-9]+}}+1536],
func.func @copy(%from: memref<512xf32>, %to: memref<512xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(32) {
    %x = tile.load %from[%c0] : memref<512xf32> -> tensor<512xf32>
    tile.store %x, %to[%c0] : tensor<512xf32>, memref<512xf32>
  }
  return
}
