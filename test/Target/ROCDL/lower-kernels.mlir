// RUN: tile-opt %s --convert-tile-kernels-to-rocdl --cse | FileCheck %s --check-prefixes=CHECK,WAVE64
// RUN: tile-opt %s --convert-tile-kernels-to-rocdl=chip=gfx1100 --cse \
// RUN:   | FileCheck %s --check-prefixes=CHECK,WAVE32
// RUN: not tile-opt %s --convert-tile-kernels-to-rocdl=chip=sm_90 2>&1 | FileCheck %s --check-prefix=CHIP
// CHIP: error: this lowering is not for 'sm_90'; expected one of gfx906, gfx90a, gfx942, gfx1100

gpu.module @tile__kernels {

// CHECK-LABEL: llvm.func @ids(%{{.*}}: !llvm.ptr<1>)
//  CHECK-SAME:   rocdl.flat_work_group_size = "128,128"
//  CHECK-SAME:   rocdl.kernel
//       CHECK:   rocdl.workitem.id.x range <i32, 0, 128>
//       CHECK:   rocdl.workgroup.id.y
//       CHECK:   llvm.alloca {{.*}} -> !llvm.ptr<5>
//       CHECK:   rocdl.barrier
gpu.func @ids(%out: memref<?xindex>) kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
  %thread = gpu.thread_id x
  %block = gpu.block_id y
  %tile = memref.alloca() : memref<4xindex, #gpu.address_space<private>>
  memref.store %thread, %tile[%block] : memref<4xindex, #gpu.address_space<private>>
  memref.store %block, %out[%thread] : memref<?xindex>
  gpu.barrier
  gpu.return
}

// A barrier orders global memory only if a buffer that may change was used since the last one.
// CHECK-LABEL: llvm.func @barriers
//       CHECK:   llvm.fence syncscope("workgroup") release {llvm.mmra
//  CHECK-NEXT:   rocdl.s.barrier
//       CHECK:   llvm.store
//  CHECK-NEXT:   rocdl.barrier
//       CHECK:   rocdl.s.barrier
//       CHECK:   rocdl.barrier
//       CHECK:   llvm.store
gpu.func @barriers(%in: memref<?xf32> {llvm.readonly}, %out: memref<?xf32>) kernel
    attributes {known_block_size = array<i32: 128, 1, 1>} {
  %thread = gpu.thread_id x
  %x = memref.load %in[%thread] : memref<?xf32>
  gpu.barrier
  memref.store %x, %out[%thread] : memref<?xf32>
  gpu.barrier
  %c1 = arith.constant 1 : index
  %end = gpu.block_id x
  gpu.barrier
  scf.for %i = %c1 to %end step %c1 {
    gpu.barrier
    memref.store %x, %out[%i] : memref<?xf32>
  }
  gpu.return
}

// A fused add would give each lane its own sum, and so would two different NaNs.
// CHECK-LABEL: llvm.func @lanes_agree
//       CHECK:   %[[PRODUCT:.*]] = llvm.fmul
//       CHECK:   rocdl.update.dpp {{.*}} with 78, 15, 15, true
//       CHECK:   llvm.fadd %[[PRODUCT]], %{{.*}} : f32
//      WAVE64:   rocdl.ds_swizzle
//      WAVE32:   rocdl.update.dpp {{.*}} with 356, 15, 15, true
//       CHECK:   %[[SUM:.*]] = llvm.fadd %{{[0-9]+}}, %{{[0-9]+}} : f32
//       CHECK:   llvm.fcmp "uno" %[[SUM]], %[[SUM]]
gpu.func @lanes_agree(%x: f32, %out: memref<f32>)
    kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
  %product = arith.mulf %x, %x fastmath<contract> : f32
  %sum = gpu.subgroup_reduce add %product cluster(size = 4, stride = 2) : (f32) -> f32
  memref.store %sum, %out[] : memref<f32>
  gpu.return
}

//    CHECK-LABEL: llvm.func @whole_wave
// WAVE64-COUNT-6:   rocdl.update.dpp
// WAVE32-COUNT-4:   rocdl.update.dpp
//         WAVE32:   rocdl.permlanex16
//      CHECK-NOT:   rocdl.ds_
//          CHECK:   rocdl.readlane
gpu.func @whole_wave(%x: i32, %out: memref<i32>)
    kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
  %least = gpu.subgroup_reduce minui %x : (i32) -> i32
  memref.store %least, %out[] : memref<i32>
  gpu.return
}

// CHECK-LABEL: llvm.func @only_functions_call_ocml
//       CHECK:   llvm.intr.floor
//       CHECK:   llvm.call_intrinsic "llvm.amdgcn.exp2.f32"
//       CHECK:   llvm.call @__ocml_tan_f32
gpu.func @only_functions_call_ocml(%x: f32, %out: memref<f32>)
    kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
  %floor = math.floor %x : f32
  %power = math.exp2 %floor fastmath<afn> : f32
  %tangent = math.tan %power : f32
  memref.store %tangent, %out[] : memref<f32>
  gpu.return
}

}
