// RUN: tile-opt %s --convert-tile-kernels-to-nvvm | FileCheck %s

gpu.module @tile__kernels {

// CHECK-LABEL: llvm.func @float_to_index
//       CHECK:   %[[SUM:.*]] = llvm.fadd %arg0, %arg0 {fastmathFlags = #llvm.fastmath<nsz, contract>}
//       CHECK:   %[[CONVERTED:.*]] = llvm.fptosi %[[SUM]]
//       CHECK:   %[[FROZEN:.*]] = llvm.freeze %[[CONVERTED]]
//       CHECK:   llvm.store %[[FROZEN]]
gpu.func @float_to_index(%x: f32, %out: memref<?xi32>, %at: index)
    kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
  %sum = arith.addf %x, %x fastmath<nnan, ninf, nsz, contract> : f32
  %n = arith.fptosi %sum : f32 to i32
  memref.store %n, %out[%at] : memref<?xi32>
  gpu.return
}

}
