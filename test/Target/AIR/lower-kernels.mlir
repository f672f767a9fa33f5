// RUN: tile-opt %s --convert-tile-kernels-to-air --cse | FileCheck %s
// RUN: not tile-opt %s --convert-tile-kernels-to-air=chip=sm_90 2>&1 | FileCheck %s --check-prefix=CHIP
// RUN: tile-opt %examples/rmsnorm.mlir --tile-to-air | tile-opt | FileCheck %s --check-prefix=WHOLE
// CHIP: error: this lowering is not for 'sm_90'; expected one of apple
// WHOLE: llvm.call @air.simd_sum.f32

module attributes {gpu.container_module} {

// CHECK-LABEL: func.func @host
//       CHECK:   gpu.launch_func {{.*}} args(%arg1 : memref<?xindex>, %arg0 : i1)
func.func @host(%flag: i1, %out: memref<?xindex>) {
  %c1 = arith.constant 1 : index
  %c96 = arith.constant 96 : index
  gpu.launch_func @tile__kernels::@ids blocks in (%c1, %c1, %c1) threads in (%c96, %c1, %c1)
      args(%flag : i1, %out : memref<?xindex>)
  return
}

gpu.module @tile__kernels {

// CHECK-LABEL: llvm.func @ids(
//  CHECK-SAME:     %{{.*}}: !llvm.ptr<1> {air.pointee = i64},
//  CHECK-SAME:     %[[FLAG:.*]]: !llvm.ptr<2> {air.pointee = i8},
//  CHECK-SAME:     %[[PROGRAM:.*]]: vector<3xi32>, %[[THREAD:.*]]: i32)
//       CHECK:   llvm.load %[[FLAG]]
//       CHECK:   %[[MASK:.*]] = llvm.mlir.constant(127 : i32)
//       CHECK:   llvm.and %[[THREAD]], %[[MASK]]
//       CHECK:   llvm.extractelement %[[PROGRAM]]
//       CHECK:   llvm.mlir.addressof @table : !llvm.ptr<2>
//       CHECK:   %[[FLAGS:.*]] = llvm.mlir.constant(3 : i32)
//       CHECK:   llvm.call @air.wg.barrier(%[[FLAGS]],
gpu.func @ids(%flag: i1, %out: memref<?xindex>) kernel
    attributes {known_block_size = array<i32: 96, 1, 1>} {
  %thread = gpu.thread_id x
  %block = gpu.block_id y
  %table = memref.get_global @table : memref<2xindex>
  %entry = memref.load %table[%block] : memref<2xindex>
  %chosen = arith.select %flag, %entry, %block : index
  memref.store %chosen, %out[%thread] : memref<?xindex>
  gpu.barrier
  gpu.return
}
memref.global "private" constant @table : memref<2xindex> = dense<[4, 5]>

// CHECK-LABEL: llvm.func @lanes
//       CHECK:   llvm.call @air.simd_sum.f32
//       CHECK:   llvm.call @air.simd_min.s.i32
// CHECK-COUNT-2: llvm.call @air.simd_shuffle_xor.f32(%{{.*}}, %{{.*}}) : (f32, i16) -> f32
//   CHECK-NOT:   llvm.call
//       CHECK:   llvm.store
gpu.func @lanes(%x: f32, %n: i32, %out: memref<?xf32>) kernel
    attributes {known_block_size = array<i32: 32, 1, 1>} {
  %sum = gpu.subgroup_reduce add %x : (f32) -> f32
  %least = gpu.subgroup_reduce minsi %n : (i32) -> i32
  %part = gpu.subgroup_reduce add %sum cluster(size = 4) : (f32) -> f32
  %at = arith.index_cast %least : i32 to index
  memref.store %part, %out[%at] : memref<?xf32>
  gpu.return
}

// CHECK-LABEL: llvm.func @math
//       CHECK:   llvm.call @air.sin.f32
//       CHECK:   llvm.call @air.fast_sin.f32
//       CHECK:   llvm.call @air.exp2.f32
gpu.func @math(%x: f32, %out: memref<f32>) kernel
    attributes {known_block_size = array<i32: 32, 1, 1>} {
  %0 = math.sin %x : f32
  %1 = math.sin %0 fastmath<afn> : f32
  %2 = math.exp2 %1 fastmath<afn> : f32
  memref.store %2, %out[] : memref<f32>
  gpu.return
}

}
}
