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

// CHECK-LABEL: @rearrange_nothing(
// CHECK-NEXT: return %arg0
func.func @rearrange_nothing(%t: tensor<2x1x4xf32>, %u: tensor<2x1x4xf32>) -> tensor<2x1x4xf32> {
  %c0 = arith.constant 0 : index
  %0 = tile.transpose %t [0, 1, 2] : tensor<2x1x4xf32> -> tensor<2x1x4xf32>
  %1 = tile.transpose %0 [1, 2, 0] : tensor<2x1x4xf32> -> tensor<1x4x2xf32>
  %2 = tile.transpose %1 [2, 0, 1] : tensor<1x4x2xf32> -> tensor<2x1x4xf32>
  %3 = tile.reshape %2 : tensor<2x1x4xf32> -> tensor<8xf32>
  %4 = tile.reshape %3 : tensor<8xf32> -> tensor<2x1x4xf32>
  %5 = tile.slice %4[%c0, %c0, %c0] : tensor<2x1x4xf32> -> tensor<2x1x4xf32>
  %6 = tile.update %5, %u[%c0, %c0, %c0] : tensor<2x1x4xf32>, tensor<2x1x4xf32>
  %7 = tile.concatenate %6 axis 1 : tensor<2x1x4xf32> -> tensor<2x1x4xf32>
  %8 = tile.scan add %7 axis 1 : tensor<2x1x4xf32>
  return %8 : tensor<2x1x4xf32>
}

// These keep the type, and yet move elements.
// CHECK-LABEL: @rearrange_something(
// CHECK-COUNT-2: tile.transpose
// CHECK-NEXT: tile.slice
// CHECK-NEXT: tile.update
func.func @rearrange_something(%t: tensor<2x2x2xf32>, %i: index) -> tensor<2x2x2xf32> {
  %c0 = arith.constant 0 : index
  %0 = tile.transpose %t [1, 2, 0] : tensor<2x2x2xf32> -> tensor<2x2x2xf32>
  %1 = tile.transpose %0 [1, 2, 0] : tensor<2x2x2xf32> -> tensor<2x2x2xf32>
  %2 = tile.slice %1[%c0, %c0, %c0] strides [1, 1, 2] : tensor<2x2x2xf32> -> tensor<2x2x2xf32>
  %3 = tile.update %2, %t[%c0, %i, %c0] : tensor<2x2x2xf32>, tensor<2x2x2xf32>
  return %3 : tensor<2x2x2xf32>
}

// CHECK-LABEL: @rearrange_splat(
// CHECK-NEXT: %[[SPLAT:.+]] = arith.constant dense<7> : tensor<6xi32>
// CHECK-NEXT: return %[[SPLAT]]
func.func @rearrange_splat() -> tensor<6xi32> {
  %t = arith.constant dense<7> : tensor<2x3xi32>
  %0 = tile.transpose %t [1, 0] : tensor<2x3xi32> -> tensor<3x2xi32>
  %1 = tile.reshape %0 : tensor<3x2xi32> -> tensor<6xi32>
  return %1 : tensor<6xi32>
}

// An unused gather and a pad of zero go; an unused atomic stays.
// CHECK-LABEL: @indexed_effects(
// CHECK-NEXT: tile.atomic add
// CHECK-NEXT: tile.atomic_cas
// CHECK-NEXT: tile.gather %arg0[] : memref<i32>[] -> i32
// CHECK-NEXT: return
func.func @indexed_effects(%m: memref<i32>, %x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %0 = tile.gather %m[] : memref<i32>[] -> i32
  %1 = tile.atomic add %x, %m[] : i32, memref<i32>[]
  %2 = tile.atomic_cas %x, %x, %m[] : i32, memref<i32>[]
  %3 = tile.gather %m[] pad %zero : memref<i32>[] -> i32
  return %3 : i32
}
