// RUN: tile-opt %s --tile-to-ipu=versions=general --split-input-file --verify-diagnostics
// RUN: not tile-opt %examples/gelu.mlir --tile-to-ipu=chip=sm_90 2>&1 | FileCheck %s

// CHECK: error: this lowering is not for 'sm_90'; expected one of ipu2, ipu21

func.func @doubles(%x: memref<1xf32>) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) {
    %a = tile.load %x[%i] : memref<1xf32> -> f32
    // expected-error @+1 {{the IPU has no f64; use f32}}
    %b = arith.extf %a : f32 to f64
    %c = arith.mulf %b, %b : f64
    %d = arith.truncf %c : f64 to f32
    tile.store %d, %x[%i] : f32, memref<1xf32>
  }
  return
}
