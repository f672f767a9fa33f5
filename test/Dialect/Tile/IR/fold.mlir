// RUN: tile-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @launch_of_nothing(
// CHECK-NEXT: return
func.func @launch_of_nothing(%m: memref<index>, %n: index) {
  %zero = arith.constant 0 : index
  %negative = arith.constant -3 : index
  tile.launch (%i, %j) in (%n, %zero) { tile.store %i, %m[] : index, memref<index> }
  tile.launch (%i) in (%negative) { tile.store %i, %m[] : index, memref<index> }
  return
}

// CHECK-LABEL: @launch_keeps_its_constants(
// CHECK-NEXT: tile.launch
// CHECK-NEXT: arith.constant dense<7>
// CHECK-NEXT: tile.store
func.func @launch_keeps_its_constants(%m: memref<?xi32>, %n: index) {
  tile.launch (%i) in (%n) {
    %t = arith.constant dense<7> : tensor<4xi32>
    tile.store %t, %m[%i] : tensor<4xi32>, memref<?xi32>
  }
  return
}

// CHECK-LABEL: @aligned(
// CHECK: %[[TEST:.+]] = tile.aligned %arg0, 8
// CHECK: return %true, %[[TEST]]
func.func @aligned(%m: memref<?xf32>) -> (i1, i1) {
  %0 = tile.aligned %m, 4 : memref<?xf32>
  %1 = tile.aligned %m, 8 : memref<?xf32>
  return %0, %1 : i1, i1
}

// An empty memref is disjoint from itself, so only `or_same` folds.
// CHECK-LABEL: @disjoint(
// CHECK: %[[TEST:.+]] = tile.disjoint %arg0, %arg0 :
// CHECK: return %true, %[[TEST]]
func.func @disjoint(%m: memref<?xf32>) -> (i1, i1) {
  %0 = tile.disjoint %m, %m or_same : memref<?xf32>, memref<?xf32>
  %1 = tile.disjoint %m, %m : memref<?xf32>, memref<?xf32>
  return %0, %1 : i1, i1
}

// CHECK-LABEL: @load_default_pad(
// CHECK: %[[NEGATIVE:.+]] = arith.constant -0.0
// CHECK: tile.load %arg0[%arg2] :
// CHECK: tile.load %arg0[%arg2] pad %[[NEGATIVE]] :
// CHECK: tile.load %arg1[%arg2] :
func.func @load_default_pad(%f: memref<?xf32>, %n: memref<?xi8>, %i: index) -> (f32, f32, i8) {
  %positive = arith.constant 0.0 : f32
  %negative = arith.constant -0.0 : f32
  %zero = arith.constant 0 : i8
  %0 = tile.load %f[%i] pad %positive : memref<?xf32> -> f32
  %1 = tile.load %f[%i] pad %negative : memref<?xf32> -> f32
  %2 = tile.load %n[%i] pad %zero : memref<?xi8> -> i8
  return %0, %1, %2 : f32, f32, i8
}

// CHECK-LABEL: @view_validity(
// CHECK: tile.view {{.*}} strides [] :
// CHECK: tile.view {{.*}} strides [] if %false :
!cell = memref<f32, strided<[], offset: ?>>
func.func @view_validity(%m: memref<?xf32>, %i: index) -> (!cell, !cell) {
  %true = arith.constant true
  %false = arith.constant false
  %0 = tile.view %m offset %i sizes [] strides [] if %true : memref<?xf32> -> !cell
  %1 = tile.view %m offset %i sizes [] strides [] if %false : memref<?xf32> -> !cell
  return %0, %1 : !cell, !cell
}

// CHECK-LABEL: @iota(
// CHECK: %[[ZERO:.+]] = arith.constant dense<0> : tensor<1xi32>
// CHECK: %[[TWO:.+]] = tile.iota : tensor<2xi32>
// CHECK: return %[[ZERO]], %[[TWO]]
func.func @iota() -> (tensor<1xi32>, tensor<2xi32>) {
  %0 = tile.iota : tensor<1xi32>
  %1 = tile.iota : tensor<2xi32>
  return %0, %1 : tensor<1xi32>, tensor<2xi32>
}

// CHECK-LABEL: @broadcast_constant(
// CHECK-NEXT: %[[ALL:.+]] = arith.constant dense<3> : tensor<2x4xi32>
// CHECK-NEXT: return %[[ALL]]
func.func @broadcast_constant() -> tensor<2x4xi32> {
  %c = arith.constant 3 : i32
  %0 = tile.broadcast %c : i32 -> tensor<4xi32>
  %1 = tile.broadcast %0 dims [1] : tensor<4xi32> -> tensor<2x4xi32>
  return %1 : tensor<2x4xi32>
}

// CHECK-LABEL: @broadcast_same_type(
// CHECK-NEXT: %[[TRANSPOSED:.+]] = tile.broadcast %arg0 dims [1, 0]
// CHECK-NEXT: return %arg0, %[[TRANSPOSED]]
func.func @broadcast_same_type(%t: tensor<4x4xf32>) -> (tensor<4x4xf32>, tensor<4x4xf32>) {
  %0 = tile.broadcast %t dims [0, 1] : tensor<4x4xf32> -> tensor<4x4xf32>
  %1 = tile.broadcast %t dims [1, 0] : tensor<4x4xf32> -> tensor<4x4xf32>
  return %0, %1 : tensor<4x4xf32>, tensor<4x4xf32>
}

// CHECK-LABEL: @broadcast_chain(
// CHECK-NEXT: tile.broadcast %arg0 dims [0] : tensor<4xf32> -> tensor<4x5x2xf32>
// CHECK-NEXT: return
func.func @broadcast_chain(%t: tensor<4xf32>) -> tensor<4x5x2xf32> {
  %0 = tile.broadcast %t dims [1] : tensor<4xf32> -> tensor<2x4xf32>
  %1 = tile.broadcast %0 dims [2, 0] : tensor<2x4xf32> -> tensor<4x5x2xf32>
  return %1 : tensor<4x5x2xf32>
}

// CHECK-LABEL: @reduce_splat(
// CHECK-DAG: %[[SPLAT:.+]] = arith.constant dense<3> : tensor<4xi32>
// CHECK-DAG: %[[THREE:.+]] = arith.constant 3 : i32
// CHECK: %[[SUM:.+]] = tile.reduce add %[[SPLAT]]
// CHECK: %[[XOR:.+]] = tile.reduce xor %[[SPLAT]]
// CHECK: return %[[THREE]], %[[SUM]], %[[XOR]]
func.func @reduce_splat() -> (i32, i32, i32) {
  %t = arith.constant dense<3> : tensor<4x1xi32>
  %once = tile.reduce mul %t axis 1 : tensor<4x1xi32> -> tensor<4xi32>
  %0 = tile.reduce maxsi %once axis 0 : tensor<4xi32> -> i32
  %1 = tile.reduce add %once axis 0 : tensor<4xi32> -> i32
  %2 = tile.reduce xor %once axis 0 : tensor<4xi32> -> i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @reduce_broadcast(
// CHECK: %[[ACROSS:.+]] = tile.reduce maxsi %{{.+}} axis 0
// CHECK: %[[SUM:.+]] = tile.reduce add %{{.+}} axis 1
// CHECK: return %arg0, %[[ACROSS]], %[[SUM]]
func.func @reduce_broadcast(%t: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %rows = tile.broadcast %t dims [0] : tensor<4xi32> -> tensor<4x4xi32>
  %0 = tile.reduce maxsi %rows axis 1 : tensor<4x4xi32> -> tensor<4xi32>
  %1 = tile.reduce maxsi %rows axis 0 : tensor<4x4xi32> -> tensor<4xi32>
  %2 = tile.reduce add %rows axis 1 : tensor<4x4xi32> -> tensor<4xi32>
  return %0, %1, %2 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @convert_layout_and_back(
// CHECK-NEXT: return %arg0
!narrow = tensor<64xf32, #tile.layout<registers = [2:0*32], lanes = [32:0*1], subgroups = []>>
!wide = tensor<64xf32, #tile.layout<registers = [2:0*1], lanes = [32:0*2], subgroups = []>>
func.func @convert_layout_and_back(%t: !narrow) -> !narrow {
  %0 = tile.convert_layout %t : !narrow -> !wide
  %1 = tile.convert_layout %0 : !wide -> !narrow
  return %1 : !narrow
}
