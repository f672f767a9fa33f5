// RUN: tile-opt %s --tile-propagate-bounds | FileCheck %s

// CHECK-LABEL: func @grid_from_size(
// CHECK: tile.store {{.*}}in_bounds = array<i1: true, true>
// CHECK: tile.store {{.*}}in_bounds = array<i1: false, true>
func.func @grid_from_size(%m: memref<?x64xf32>, %other: memref<?x64xf32>) {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<1.0> : tensor<64xf32>
  %rows = memref.dim %m, %c0 : memref<?x64xf32>
  tile.launch (%i) in (%rows) {
    tile.store %t, %m[%i, %c0] : tensor<64xf32>, memref<?x64xf32>
    tile.store %t, %other[%i, %c0] : tensor<64xf32>, memref<?x64xf32>
  }
  return
}

// CHECK-LABEL: func @host_assertion(
// CHECK: tile.store %arg1, %arg0[%{{[a-z0-9_]+}}] :
// CHECK: cf.assert
// CHECK: tile.store {{.*}}in_bounds = array<i1: true>
func.func @host_assertion(%m: memref<?xf32>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xf32>
  tile.launch (%i) in (%n) { tile.store %x, %m[%i] : f32, memref<?xf32> }
  %fits = arith.cmpi sle, %n, %size : index
  cf.assert %fits, "too short"
  tile.launch (%i) in (%n) { tile.store %x, %m[%i] : f32, memref<?xf32> }
  return
}

// A kernel runs on past a failed assertion; a branch does protect its body.
// CHECK-LABEL: func @device_conditions(
// CHECK: cf.assert
// CHECK: tile.store %arg1, %arg0[%{{[a-z0-9_]+}}] :
// CHECK: scf.if
// CHECK-NEXT: tile.store {{.*}}in_bounds = array<i1: true>
// CHECK-NEXT: else
// CHECK-NOT: in_bounds
// CHECK: return
func.func @device_conditions(%m: memref<8xf32>, %x: f32, %y: f32, %n: index) {
  %c8 = arith.constant 8 : index
  tile.launch (%i) in (%n) {
    %inside = arith.cmpi slt, %i, %c8 : index
    cf.assert %inside, "outside"
    tile.store %x, %m[%i] : f32, memref<8xf32>
    scf.if %inside {
      tile.store %y, %m[%i] : f32, memref<8xf32>
    } else {
      tile.store %x, %m[%i] : f32, memref<8xf32>
    }
  }
  return
}

// `at + 1 <= 8` also holds when the sum wraps, whatever its flags say.
// CHECK-LABEL: func @wrapping_sum(
// CHECK-NOT: in_bounds
// CHECK: return
func.func @wrapping_sum(%m: memref<8xf32>, %x: f32, %at: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %starts = arith.cmpi sge, %at, %c0 : index
  cf.assert %starts, "negative"
  %end = arith.addi %at, %c1 overflow<nsw> : index
  %ends = arith.cmpi sle, %end, %c8 : index
  cf.assert %ends, "too far"
  tile.launch (%i) in (%c1) { tile.store %x, %m[%at] : f32, memref<8xf32> }
  return
}

// CHECK-LABEL: func @wrapping_iota(
// CHECK: %[[WRAPS:.+]] = arith.cmpi sge, {{.*}} : tensor<129xi8>
// CHECK: tile.store %[[WRAPS]]
func.func @wrapping_iota(%b: memref<129xi1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zeros = arith.constant dense<0> : tensor<129xi8>
  tile.launch (%i) in (%c1) {
    %long = tile.iota : tensor<129xi8>
    %wraps = arith.cmpi sge, %long, %zeros : tensor<129xi8>
    tile.store %wraps, %b[%c0] : tensor<129xi1>, memref<129xi1>
  }
  return
}

// CHECK-LABEL: func @folds(
// CHECK: tile.launch (%[[I:[a-z0-9_]+]])
// CHECK-NOT: arith.{{minsi|remui|cmpi|select}}
// CHECK: tile.store %[[I]], %arg0[%[[I]]]
func.func @folds(%m: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %m, %c0 : memref<?xindex>
  tile.launch (%i) in (%n) {
    %least = arith.minsi %i, %n : index
    %scaled = arith.muli %i, %c4 : index
    %rest = arith.remui %scaled, %c4 : index
    %divides = arith.cmpi eq, %rest, %c0 : index
    %value = arith.select %divides, %least, %n : index
    tile.store %value, %m[%i] : index, memref<?xindex>
  }
  return
}

// CHECK-LABEL: func @whole_tiles(
// CHECK-NOT: scf.if
// CHECK: tile.store {{.*}}in_bounds = array<i1: true>
func.func @whole_tiles(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %t = arith.constant dense<1.0> : tensor<64xf32>
  %n = memref.dim %m, %c0 : memref<?xf32>
  %rest = arith.remui %n, %c64 : index
  %divides = arith.cmpi eq, %rest, %c0 : index
  cf.assert %divides, "ragged"
  %tiles = arith.ceildivui %n, %c64 : index
  tile.launch (%i) in (%tiles) {
    %at = arith.muli %i, %c64 : index
    tile.store %t, %m[%at] : tensor<64xf32>, memref<?xf32>
  }
  return
}

// Full tiles lose their check, and the last one keeps it.
// CHECK-LABEL: func @edge_of_loop(
// CHECK: scf.for
// CHECK: tile.store {{.*}}in_bounds = array<i1: true>
// CHECK: tile.store %{{[a-z0-9_]+}}, %arg0[%{{[a-z0-9_]+}}] :
func.func @edge_of_loop(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %t = arith.constant dense<1.0> : tensor<64xf32>
  %n = memref.dim %m, %c0 : memref<?xf32>
  tile.launch (%i) in (%c1) {
    scf.for %at = %c0 to %n step %c64 {
      tile.store %t, %m[%at] : tensor<64xf32>, memref<?xf32>
    }
  }
  return
}

// Only the fast version gets an edge path.
// CHECK-LABEL: func @edge_of_launch(
// CHECK: kernel = "edge_of_launch"
// CHECK: scf.if
// CHECK: tile.store {{.*}}in_bounds = array<i1: true>
// CHECK: else
// CHECK: tile.store %{{[a-z0-9_]+}}, %arg0[%{{[a-z0-9_]+}}] :
// CHECK: kernel = "edge_of_launch__general"
// CHECK-NOT: {{scf.if|in_bounds}}
// CHECK: return
func.func @edge_of_launch(%m: memref<?xf32>, %at: index, %n: index) attributes {tile.entry} {
  %t = arith.constant dense<1.0> : tensor<64xf32>
  tile.launch (%i) in (%n) attributes {kernel = "edge_of_launch"} {
    tile.store %t, %m[%at] : tensor<64xf32>, memref<?xf32>
  }
  tile.launch (%i) in (%n) attributes {general, kernel = "edge_of_launch__general"} {
    tile.store %t, %m[%at] : tensor<64xf32>, memref<?xf32>
  }
  return
}

// Only the host loop's bound shows that the view's size is not negative.
// CHECK-LABEL: func @edge_of_shrinking_view(
// CHECK: tile.store {{.*}}in_bounds = array<i1: true>
// CHECK: tile.edge_test
func.func @edge_of_shrinking_view(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<1.0> : tensor<64xf32>
  %n = memref.dim %m, %c0 : memref<?xf32>
  scf.for %k = %c0 to %n step %c1 {
    %size = arith.subi %n, %k : index
    %rest = memref.subview %m[%k] [%size] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    tile.launch (%i) in (%n) {
      tile.store %t, %rest[%i] : tensor<64xf32>, memref<?xf32, strided<[1], offset: ?>>
    }
  }
  return
}

// CHECK-LABEL: func @never_full(
// CHECK-NOT: {{scf.if|in_bounds}}
// CHECK: return
func.func @never_full(%m: memref<63xf32>, %n: index) {
  %t = arith.constant dense<1.0> : tensor<64xf32>
  tile.launch (%i) in (%n) { tile.store %t, %m[%i] : tensor<64xf32>, memref<63xf32> }
  return
}

gpu.module @tile__kernels {
  // CHECK-LABEL: func @thread_ids(
  // CHECK-NOT: scf.if
  // CHECK: memref.store %arg1
  // CHECK: arith.cmpi slt, {{.*}} : i32
  // CHECK: scf.if
  // CHECK-NEXT: memref.store %arg2
  gpu.func @thread_ids(%m: memref<?xf32>, %x: f32, %y: f32) kernel {
    %c127 = arith.constant 127 : index
    %c128 = arith.constant 128 : index
    %id = gpu.thread_id x upper_bound 128
    %all = arith.cmpi slt, %id, %c128 : index
    scf.if %all { memref.store %x, %m[%id] : memref<?xf32> }
    %most = arith.cmpi slt, %id, %c127 : index
    scf.if %most { memref.store %y, %m[%id] : memref<?xf32> }
    gpu.return
  }

  // CHECK-LABEL: func @narrowing(
  // CHECK: arith.muli {{.*}} : i32
  // CHECK: arith.muli {{.*}} : index
  gpu.func @narrowing(%m: memref<?xindex>) kernel {
    %stride = arith.constant 16777216 : index
    %thread = gpu.thread_id x upper_bound 128
    %block = gpu.block_id x upper_bound 129
    %fits = arith.muli %thread, %stride : index
    %overflows = arith.muli %block, %stride : index
    memref.store %fits, %m[%overflows] : memref<?xindex>
    gpu.return
  }
}
