// RUN: tile-opt %s --convert-tile-kernels-to-nvvm --cse | FileCheck %s

gpu.module @tile__kernels {

// CHECK-LABEL: llvm.func @ids
//       CHECK:   nvvm.read.ptx.sreg.tid.x range <i32, 0, 96>
//       CHECK:   nvvm.read.ptx.sreg.ctaid.y
//       CHECK:   nvvm.barrier
gpu.func @ids(%out: memref<?xindex>) kernel attributes {known_block_size = array<i32: 96, 1, 1>} {
  %thread = gpu.thread_id x
  %block = gpu.block_id y
  memref.store %block, %out[%thread] : memref<?xindex>
  gpu.barrier
  gpu.return
}

// A fused add would give each lane its own product unrounded, and so its own sum.
// CHECK-LABEL: llvm.func @cross_lane_adds_do_not_fuse
//       CHECK:   %[[PRODUCT:.*]] = llvm.fmul
//       CHECK:   %[[OTHER:.*]] = nvvm.shfl.sync bfly %{{.*}}, %[[PRODUCT]]
//       CHECK:   llvm.fadd %[[PRODUCT]], %[[OTHER]] : f32
//       CHECK:   nvvm.shfl.sync bfly
//   CHECK-NOT:   nvvm.shfl.sync
gpu.func @cross_lane_adds_do_not_fuse(%x: f32, %out: memref<f32>)
    kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
  %product = arith.mulf %x, %x fastmath<contract> : f32
  %sum = gpu.subgroup_reduce add %product cluster(size = 4, stride = 2) : (f32) -> f32
  memref.store %sum, %out[] : memref<f32>
  gpu.return
}

// CHECK-LABEL: llvm.func @only_whole_warps_use_redux
//       CHECK:   nvvm.redux.sync umin
//   CHECK-NOT:   nvvm.redux.sync
// CHECK-COUNT-4: nvvm.shfl.sync bfly
gpu.func @only_whole_warps_use_redux(%x: i32, %out: memref<i32>)
    kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
  %least = gpu.subgroup_reduce minui %x cluster(size = 32) : (i32) -> i32
  %sum = gpu.subgroup_reduce add %least cluster(size = 16) : (i32) -> i32
  memref.store %sum, %out[] : memref<i32>
  gpu.return
}

// CHECK-LABEL: llvm.func @math
// CHECK-COUNT-2: llvm.call_intrinsic "llvm.nvvm.rsqrt.approx.ftz.f"
//       CHECK:   llvm.intr.floor
//       CHECK:   llvm.intr.maxnum
// CHECK-COUNT-2: llvm.call @__nv_sinf
// CHECK-COUNT-2: llvm.call @__nv_fmodf
gpu.func @math(%x: vector<2xf32>, %out: memref<?xf32>, %at: index)
    kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
  %root = math.rsqrt %x fastmath<afn> : vector<2xf32>
  %floor = math.floor %root : vector<2xf32>
  %larger = arith.maxnumf %floor, %x : vector<2xf32>
  %sine = math.sin %larger : vector<2xf32>
  %rest = arith.remf %sine, %x : vector<2xf32>
  vector.store %rest, %out[%at] : memref<?xf32>, vector<2xf32>
  gpu.return
}

}
