// RUN: tile-opt %s --convert-tile-kernels-to-nvvm | FileCheck %s --implicit-check-not=unrealized

!buffer = memref<?xf32, strided<[1], offset: ?>>
!status = memref<?xi32, strided<[1], offset: ?>>
#shared = #gpu.address_space<workgroup>
#private = #gpu.address_space<private>

module attributes {gpu.container_module} {

// CHECK-LABEL: func.func @host
//       CHECK:   gpu.launch_func @tile__kernels::@buffers {{.*}} memref<?xf32
func.func @host(%x: !buffer, %at: index) {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch_func @tile__kernels::@buffers blocks in (%c1, %c1, %c1)
      threads in (%c64, %c1, %c1) args(%x : !buffer, %x : !buffer, %at : index)
  return
}

gpu.module @tile__kernels {

// An index may be negative, so addresses are not `nuw`. A written buffer loses `noalias`.
// CHECK-LABEL: llvm.func @buffers(%arg0: !llvm.ptr<1> {llvm.noalias, llvm.readonly}, %arg1: !llvm.ptr<1>, %arg2: i64)
//  CHECK-SAME:     nvvm.kernel, nvvm.reqntid = array<i32: 64>
//       CHECK:   %[[FROM:.*]] = llvm.getelementptr %arg0[%arg2]
//       CHECK:   llvm.load %[[FROM]] {alignment = 16 : i64} : !llvm.ptr<1> -> vector<4xf32>
//       CHECK:   %[[TO:.*]] = llvm.getelementptr %arg1[%arg2]
//       CHECK:   llvm.store %{{.*}}, %[[TO]] {alignment = 4 : i64} : vector<4xf32>
gpu.func @buffers(%x: !buffer {llvm.noalias, llvm.readonly}, %y: !buffer {llvm.noalias}, %at: index)
    kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
  %values = vector.load %x[%at] {alignment = 16} : !buffer, vector<4xf32>
  vector.store %values, %y[%at] : !buffer, vector<4xf32>
  gpu.return
}

// CHECK-LABEL: llvm.func @static(
//  CHECK-SAME:     tile.static_shared = 49152
//       CHECK:   %[[BASE:.*]] = llvm.mlir.addressof @static__shared
//       CHECK:   %[[VIEW:.*]] = llvm.getelementptr %[[BASE]][%arg0] {{.*}}, i8
//       CHECK:   llvm.getelementptr %[[VIEW]][%arg0] {{.*}}, f32
//       CHECK: llvm.mlir.global internal @static__shared() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<49152 x i8>
gpu.func @static(%at: index, %value: f32) workgroup(%bytes: memref<49152xi8, #shared>)
    kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
  %view = memref.view %bytes[%at][] : memref<49152xi8, #shared> to memref<8xf32, #shared>
  memref.store %value, %view[%at] : memref<8xf32, #shared>
  gpu.return
}

// CHECK-LABEL: llvm.func @dynamic(
//  CHECK-SAME:     tile.dynamic_shared = 49153
//       CHECK: llvm.mlir.global external @dynamic__shared() {{.*}} : !llvm.array<0 x i8>
gpu.func @dynamic() workgroup(%bytes: memref<49153xi8, #shared>)
    kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
  gpu.return
}

//       CHECK: llvm.mlir.global private constant @table(dense<[3, -1]> : tensor<2xi64>) {addr_space = 1
// CHECK-LABEL: llvm.func @table_to_private(
//       CHECK:   llvm.alloca %{{.*}} x !llvm.array<8 x i64> {alignment = 16 : i64}
//       CHECK:   llvm.mlir.addressof @table : !llvm.ptr<1>
memref.global "private" constant @table : memref<2xindex> = dense<[3, -1]>
gpu.func @table_to_private(%at: index) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
  %tile = memref.alloca() : memref<8xindex, #private>
  %table = memref.get_global @table : memref<2xindex>
  %value = memref.load %table[%at] : memref<2xindex>
  memref.store %value, %tile[%at] : memref<8xindex, #private>
  gpu.return
}

// CHECK-LABEL: llvm.func @assertion(
//       CHECK:   llvm.atomicrmw umax %{{.*}}, %arg2 syncscope("device") monotonic
gpu.func @assertion(%status: !status, %at: index, %code: i32)
    kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
  %old = memref.atomic_rmw maxu %code, %status[%at] : (i32, !status) -> i32
  gpu.return
}

}
}
