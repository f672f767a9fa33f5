// RUN: tile-opt %s --tile-version | FileCheck %s --implicit-check-not=tile.aligned \
// RUN:   --implicit-check-not=tile.disjoint --implicit-check-not=tile.launch
// RUN: tile-opt %s --tile-version=versions=fast | FileCheck %s --check-prefix=FAST \
// RUN:   --implicit-check-not=scf.if --implicit-check-not=__general
// RUN: tile-opt %s --tile-version=versions=general | FileCheck %s --check-prefix=GENERAL \
// RUN:   --implicit-check-not=scf.if --implicit-check-not=tile.aligned
// RUN: not tile-opt %s --tile-version=versions=some 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION: error: versions must be both, fast or general, got 'some'

// An update in place may take the fast version of an elementwise launch.
// CHECK-LABEL: func @copy(
// CHECK-DAG: tile.aligned %arg0, 16
// CHECK-DAG: tile.aligned %arg1, 16
// CHECK-DAG: tile.disjoint %arg0, %arg1 or_same
// CHECK-DAG: arith.cmpi sle, %arg2, %c2147483647
// CHECK: scf.if
// CHECK-NEXT: tile.launch {{.*}} {kernel = "copy"}
// CHECK: } else {
// CHECK-NEXT: tile.launch {{.*}} {general, kernel = "copy__general"}
// FAST-LABEL: func @copy(
// FAST: cf.assert {{.*}} "these arguments need the general version
// FAST-NEXT: tile.launch {{.*}} {kernel = "copy"}
// GENERAL-LABEL: func @copy(
// GENERAL: tile.launch {{.*}} {general, kernel = "copy__general"}
func.func @copy(%from: memref<?x512xf32>, %to: memref<?x512xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  tile.launch (%i) in (%n) threads(128) {
    %t = tile.load %from[%i, %c0] : memref<?x512xf32> -> tensor<512xf32>
    tile.store %t, %to[%i, %c0] : tensor<512xf32>, memref<?x512xf32>
  }
  return
}

// In place, this would race. Its accesses are never aligned.
// CHECK-LABEL: func @shifted_copy(
// CHECK: tile.disjoint %arg0, %arg1 :
// CHECK-COUNT-2: tile.launch
func.func @shifted_copy(%from: memref<?xf32>, %to: memref<?xf32>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  tile.launch (%i) in (%c1) threads(128) {
    %t = tile.load %from[%c1] : memref<?xf32> -> tensor<512xf32>
    tile.store %t, %to[%c3] : tensor<512xf32>, memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @dynamic_strides(
// CHECK-DAG: arith.cmpi eq, %strides{{.*}}#1, %c1
// CHECK-DAG: arith.remui %strides{{.*}}#0, %c4
// CHECK-DAG: arith.remui %arg1, %c4
// CHECK-DAG: tile.aligned %arg0, 16
// CHECK-COUNT-2: tile.launch
func.func @dynamic_strides(%m: memref<?x?xf32, strided<[?, ?]>>, %column: index) {
  %c8 = arith.constant 8 : index
  %t = arith.constant dense<1.0> : tensor<512xf32>
  tile.launch (%i) in (%c8) threads(128) {
    tile.store %t, %m[%i, %column] : tensor<512xf32>, memref<?x?xf32, strided<[?, ?]>>
  }
  return
}

// No address of the buffer would align all rows.
// CHECK-LABEL: func @misaligned_rows(
// CHECK: tile.launch
func.func @misaligned_rows(%m: memref<8x1009xf32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %t = arith.constant dense<1.0> : tensor<1009xf32>
  tile.launch (%i) in (%c8) threads(128) {
    tile.store %t, %m[%i, %c0] : tensor<1009xf32>, memref<8x1009xf32>
  }
  return
}

// Buffers that are only read may overlap, and a fresh one is aligned and apart.
// CHECK-LABEL: func @nothing_to_test(
// CHECK: tile.launch
func.func @nothing_to_test(%a: memref<f32>, %b: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %fresh = memref.alloc() : memref<512xf32>
  tile.launch (%i) in (%c1) threads(128) {
    %x = tile.load %a[] : memref<f32> -> f32
    %y = tile.load %b[] : memref<f32> -> f32
    %sum = arith.addf %x, %y : f32
    %t = tile.broadcast %sum : f32 -> tensor<512xf32>
    tile.store %t, %fresh[%c0] : tensor<512xf32>, memref<512xf32>
  }
  return
}
