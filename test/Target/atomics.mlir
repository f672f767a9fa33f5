// RUN: tile-compile %s --target=sm_90 | FileCheck %s --check-prefix=PTX
// RUN: tile-compile %s --target=gfx90a | FileCheck %s --check-prefix=AMD
// RUN: tile-compile %s --target=gfx942 | FileCheck %s --check-prefix=AMD
// RUN: tile-compile %s --target=gfx1100 | FileCheck %s --check-prefix=AMD
// RUN: %if ptxas && nvdisasm %{ tile-compile %s --target=sm_90 --emit=cubin -o %t && nvdisasm -c %t | FileCheck %s --check-prefix=SASS %}

module attributes {gpu.container_module} {

func.func @f() attributes {tile.entry} {
  return
}

gpu.module @tile__kernels {

//      PTX: fence.acq_rel.gpu
//  PTX-NOT: {{cas|bra}}
//      PTX: atom.global.add.f32
//  PTX-NOT: {{cas|bra}}
//      PTX: atom.global.max.s32
//  PTX-NOT: bra
//      PTX: atom.relaxed.gpu.global.cas.b32
//  PTX-NOT: bra
//      PTX: fence.acq_rel.gpu

//  AMD-NOT: {{cmpswap|s_cbranch}}
//      AMD: global_atomic_add_f32
//  AMD-NOT: {{cmpswap|s_cbranch}}
//      AMD: global_atomic_{{smax|max_i32}}
//  AMD-NOT: s_cbranch
//      AMD: global_atomic_cmpswap
//  AMD-NOT: s_cbranch
//      AMD: buffer_{{.*}}inv
gpu.func @native(%x: memref<?xf32>, %n: memref<?xi32>, %real: f32, %word: i32)
    kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
  %t = gpu.thread_id x
  llvm.fence syncscope("device") release
  %sum = memref.atomic_rmw addf %real, %x[%t] : (f32, memref<?xf32>) -> f32
  %most = memref.atomic_rmw maxs %word, %n[%t] : (i32, memref<?xi32>) -> i32
  %old = memref.generic_atomic_rmw %x[%t] : memref<?xf32> {
  ^bb0(%current: f32):
    %bits = arith.bitcast %current : f32 to i32
    %same = arith.cmpi eq, %bits, %most : i32
    %new = arith.select %same, %real, %current : f32
    memref.atomic_yield %new : f32
  }
  llvm.fence syncscope("device") acquire
  gpu.return
}

// An update whose old value is unused does not wait for it.
// SASS: {{REDG?}}.E.ADD.F32
gpu.func @unused(%x: memref<?xf32>, %real: f32)
    kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
  %t = gpu.thread_id x
  %sum = memref.atomic_rmw addf %real, %x[%t] : (f32, memref<?xf32>) -> f32
  gpu.return
}

}
}
