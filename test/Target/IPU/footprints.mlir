// RUN: tile-opt %s --ipu-find-footprints | FileCheck %s --check-prefix=FOUND
// RUN: tile-opt %s --ipu-find-footprints --tile-to-gpu=chip=ipu2 --ipu-attach-footprints \
// RUN:   | FileCheck %s --implicit-check-not=__footprint

// FOUND: call @fill__footprint(%{{.*}}, %{{.*}}) : (memref<?xf32, strided<[1], offset: ?>>, index)
// FOUND-NEXT: tile.launch
// FOUND: func.func private @fill__footprint({{.*}}) attributes {ipu.footprint =

// Both versions get the buffer and its size.
// CHECK: gpu.launch_func @tile__kernels::@fill blocks {{.*}}, %[[BUFFER:[a-z_0-9]+]] : memref<?xf32, strided<[1], offset: ?>>, %[[SIZE:[a-z_0-9]+]] : index)
// CHECK: gpu.launch_func @tile__kernels::@fill__general blocks {{.*}}, %[[BUFFER]] : memref<?xf32, strided<[1], offset: ?>>, %[[SIZE]] : index)
// CHECK: gpu.func @fill({{.*}}ipu.footprint =
// CHECK: gpu.func @fill__general({{.*}}ipu.footprint =
func.func @fill(%m: memref<?xf32>, %n: index) {
  %c48 = arith.constant 48 : index
  %ones = arith.constant dense<1.0> : tensor<48xf32>
  tile.launch (%i) in (%n) {
    %at = arith.muli %i, %c48 : index
    tile.store %ones, %m[%at] : tensor<48xf32>, memref<?xf32>
  }
  return
}
