// RUN: tile-opt %s --tile-insert-checks | FileCheck %s --implicit-check-not=cf.assert \
// RUN:   --implicit-check-not=call --implicit-check-not=@helper

func.func private @helper(%m: memref<?xindex>, %n: index) {
  tile.launch (%i) in (%n) { tile.store %i, %m[%i] : index, memref<?xindex> }
  return
}

// CHECK-LABEL: func @inlined(
// CHECK-SAME: tile.entry
// CHECK: tile.launch {{.*}}kernel = "inlined"
// CHECK: tile.launch {{.*}}kernel = "inlined__1"
func.func @inlined(%m: memref<?xindex>, %n: index) {
  call @helper(%m, %n) : (memref<?xindex>, index) -> ()
  call @helper(%m, %n) : (memref<?xindex>, index) -> ()
  return
}

!slice = memref<?xf32, strided<[1], offset: ?>>

// Nothing uses these views, but their checks stay.
// CHECK-LABEL: func @unused_views(
// CHECK: cf.assert {{.*}} "memref.subview leaves its source"
// CHECK: cf.assert {{.*}} "memref.cast to a type that its source does not have"
// CHECK: cf.assert {{.*}} "memref.expand_shape to sizes whose product
// CHECK: cf.assert {{.*}} "memref.collapse_shape of dimensions that are not contiguous"
// CHECK: cf.assert {{.*}} "memref.alloc of a negative size
func.func @unused_views(%m: memref<?xf32>, %s: memref<?x?xf32, strided<[?, 1]>>, %n: index) {
  %0 = memref.subview %m[%n] [%n] [1] : memref<?xf32> to !slice
  %1 = memref.cast %m : memref<?xf32> to memref<8xf32>
  %2 = memref.expand_shape %m [[0, 1]] output_shape [%n, 4] : memref<?xf32> into memref<?x4xf32>
  %3 = memref.collapse_shape %s [[0, 1]] : memref<?x?xf32, strided<[?, 1]>> into memref<?xf32, strided<[?]>>
  %4 = memref.alloc(%n) : memref<?xf32>
  return
}

// A chain that is safe by its types needs no assertion.
// CHECK-LABEL: func @static_chain(
// CHECK: %[[VIEW:.+]] = tile.view %arg0 offset %c18 sizes [%c3, %c2] strides [%c1, %c8] :
// CHECK: tile.store %{{.+}}, %[[VIEW]][
func.func @static_chain(%m: memref<4x8xf32>, %x: f32, %n: index) {
  %part = memref.subview %m[2, 2] [2, 3] [1, 1] : memref<4x8xf32> to memref<2x3xf32, strided<[8, 1], offset: 18>>
  %turned = memref.transpose %part (i, j) -> (j, i) : memref<2x3xf32, strided<[8, 1], offset: 18>> to memref<3x2xf32, strided<[1, 8], offset: 18>>
  tile.launch (%i) in (%n) {
    tile.store %x, %turned[%i, %i] : f32, memref<3x2xf32, strided<[1, 8], offset: 18>>
  }
  return
}

// The kernel runs on after a failure, so the view carries the outcome.
// CHECK-LABEL: func @device_view(
// CHECK: cf.assert %[[INSIDE:[a-z0-9_]+]], "memref.subview leaves its source"
// CHECK: tile.view %arg0 {{.*}} if %[[INSIDE]] :
func.func @device_view(%m: memref<?xf32>, %x: f32, %n: index) {
  tile.launch (%i) in (%n) {
    %part = memref.subview %m[%i] [%n] [1] : memref<?xf32> to !slice
    tile.store %x, %part[%i] : f32, !slice
  }
  return
}

// CHECK-LABEL: func @guarded_arithmetic(
// CHECK: %[[SUM:.+]] = arith.addi %arg1, %arg2 : i32
// CHECK: %[[NONZERO:.+]] = arith.maxui %arg2, %c1_i32
// CHECK: %[[UNSIGNED:.+]] = arith.divui %[[SUM]], %[[NONZERO]] : i32
// CHECK: arith.cmpi eq, %[[UNSIGNED]], %c-2147483648_i32
// CHECK: %[[SAFE:.+]] = arith.select %{{.+}}, %c1_i32, %arg2
// CHECK: arith.divsi %[[UNSIGNED]], %[[SAFE]] : i32
// CHECK: %[[SHORT:.+]] = arith.andi %arg2, %c31_i32
// CHECK: arith.shli %{{.+}}, %[[SHORT]] : i32
func.func @guarded_arithmetic(%m: memref<i32>, %a: i32, %b: i32, %n: index) {
  tile.launch (%i) in (%n) {
    %0 = arith.addi %a, %b overflow<nsw, nuw> : i32
    %1 = arith.divui %0, %b exact : i32
    %2 = arith.divsi %1, %b : i32
    %3 = arith.shli %2, %b : i32
    tile.store %3, %m[] : i32, memref<i32>
  }
  return
}

// CHECK-LABEL: func @proven_divisor(
// CHECK: cf.assert {{.*}} "positive"
// CHECK: arith.divsi %arg1, %arg2
func.func @proven_divisor(%m: memref<i32>, %a: i32, %b: i32, %n: index) {
  %zero = arith.constant 0 : i32
  %positive = arith.cmpi sgt, %b, %zero : i32
  cf.assert %positive, "positive"
  tile.launch (%i) in (%n) {
    %0 = arith.divsi %a, %b : i32
    tile.store %0, %m[] : i32, memref<i32>
  }
  return
}

// CHECK-LABEL: func @narrow_reductions(
// CHECK: arith.extf
// CHECK: tile.reduce add {{.*}} -> f32
// CHECK: arith.truncf
// CHECK: arith.extsi
// CHECK: tile.reduce minsi {{.*}} -> i32
// CHECK: arith.extui
// CHECK: tile.reduce minui {{.*}} -> i32
func.func @narrow_reductions(%f: memref<?xf16>, %b: memref<?xi8>, %n: index) {
  tile.launch (%i) in (%n) {
    %halves = tile.load %f[%i] : memref<?xf16> -> tensor<64xf16>
    %sum = tile.reduce add %halves axis 0 : tensor<64xf16> -> f16
    tile.store %sum, %f[%i] : f16, memref<?xf16>
    %bytes = tile.load %b[%i] : memref<?xi8> -> tensor<64xi8>
    %signed = tile.reduce minsi %bytes axis 0 : tensor<64xi8> -> i8
    %unsigned = tile.reduce minui %bytes axis 0 : tensor<64xi8> -> i8
    %both = arith.addi %signed, %unsigned : i8
    tile.store %both, %b[%i] : i8, memref<?xi8>
  }
  return
}

// CHECK-LABEL: func @switch(
// CHECK: %[[IS_FIVE:.+]] = arith.cmpi eq, %arg1, %c5
// CHECK: scf.if %[[IS_FIVE]]
// CHECK-NEXT: tile.store
func.func @switch(%m: memref<index>, %n: index) {
  tile.launch (%i) in (%n) {
    scf.index_switch %n
    case 5 {
      tile.store %i, %m[] : index, memref<index>
      scf.yield
    }
    default {}
  }
  return
}
