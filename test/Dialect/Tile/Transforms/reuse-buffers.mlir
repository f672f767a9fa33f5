// RUN: tile-opt %s --tile-reuse-buffers | FileCheck %s --implicit-check-not='= memref.alloc' \
// RUN:   --implicit-check-not=memref.dealloc

func.func private @use(%m: memref<?xf32>) {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  tile.launch (%i) in (%c1) {
    tile.store %one, %m[%i] : f32, memref<?xf32>
  }
  return
}

func.func private @temporary(%n: index) {
  %m = memref.alloc(%n) : memref<?xf32>
  func.call @use(%m) : (memref<?xf32>) -> ()
  memref.dealloc %m : memref<?xf32>
  return
}

// Two temporaries in two loops become one, which is empty if either loop is.
// CHECK-LABEL: @nested_loops
//       CHECK:   %[[COUNT:.*]] = arith.select
//       CHECK:   %[[ANY:.*]] = arith.select %{{.*}}, %[[COUNT]], %c0
//  CHECK-NEXT:   %[[BUFFER:.*]] = memref.alloc(%[[ANY]])
//  CHECK-NEXT:   scf.for
//       CHECK:   memref.dealloc %[[BUFFER]]
//  CHECK-NEXT:   return
func.func @nested_loops(%n: index, %outer: index, %inner: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %outer step %c1 {
    scf.for %j = %c0 to %inner step %c1 {
      func.call @temporary(%n) : (index) -> ()
      func.call @temporary(%n) : (index) -> ()
    }
  }
  return
}

// CHECK-LABEL: @while_and_branch
//       CHECK:   = memref.alloc(
//  CHECK-NEXT:   scf.while
//       CHECK:   memref.dealloc
//  CHECK-NEXT:   return
func.func @while_and_branch(%n: index, %wanted: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.while (%left = %n) : (index) -> index {
    %more = arith.cmpi sgt, %left, %c0 : index
    scf.condition(%more) %left : index
  } do {
  ^bb0(%left: index):
    scf.if %wanted {
      // This one is never freed, and so took more memory on each trip.
      %m = memref.alloc(%n) : memref<?xf32>
      func.call @use(%m) : (memref<?xf32>) -> ()
    }
    %rest = arith.subi %left, %c1 : index
    scf.yield %rest : index
  }
  return
}

// CHECK-LABEL: @varying
//       CHECK:   scf.for
//       CHECK:     = memref.alloc(
//       CHECK:     memref.dealloc
//       CHECK:     scf.if
//       CHECK:       = memref.alloc(
//       CHECK:       memref.dealloc
func.func @varying(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    func.call @temporary(%i) : (index) -> ()
    %second = arith.cmpi eq, %i, %c1 : index
    scf.if %second {
      func.call @temporary(%n) : (index) -> ()
    }
  }
  return
}

// Each trip's buffer lives on into the next.
// CHECK-LABEL: @carried
//       CHECK:   = memref.alloc(
//       CHECK:   scf.for {{.*}} iter_args(%[[OLD:.*]] = %
//       CHECK:     = memref.alloc(
//       CHECK:     memref.dealloc %[[OLD]]
func.func @carried(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.alloc(%n) : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> memref<?xf32> {
    %new = memref.alloc(%n) : memref<?xf32>
    func.call @use(%old) : (memref<?xf32>) -> ()
    func.call @use(%new) : (memref<?xf32>) -> ()
    memref.dealloc %old : memref<?xf32>
    scf.yield %new : memref<?xf32>
  }
  return
}

// %c takes the place of %a, whose last use comes long before its `dealloc`.
// CHECK-LABEL: @by_liveness
//       CHECK:   %[[A:.*]] = memref.alloc(
//       CHECK:   %[[B:.*]] = memref.alloc(
//       CHECK:   tile.view %[[A]]
//       CHECK:   memref.dealloc %[[A]]
//       CHECK:   memref.dealloc %[[B]]
func.func @by_liveness(%n: index, %k: index) {
  %a = memref.alloc(%n) : memref<?xf32>
  %b = memref.alloc(%n) : memref<?xf32>
  func.call @use(%a) : (memref<?xf32>) -> ()
  %fewer = arith.minsi %n, %k : index
  %c = memref.alloc(%fewer) : memref<?xf32>
  func.call @use(%c) : (memref<?xf32>) -> ()
  func.call @use(%b) : (memref<?xf32>) -> ()
  memref.dealloc %a : memref<?xf32>
  return
}

// CHECK-LABEL: @sizes_and_types
//       CHECK:   = memref.alloc() : memref<4x8xf32>
//       CHECK:   memref.dealloc
//       CHECK:   = memref.alloc() : memref<33xf32>
//       CHECK:   memref.dealloc
//       CHECK:   = memref.alloc(%arg0)
//       CHECK:   memref.dealloc
//       CHECK:   = memref.alloc(%arg0) : memref<?xi32>
//       CHECK:   memref.dealloc
func.func @sizes_and_types(%n: index) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %one = arith.constant 1.0 : f32
  %square = memref.alloc() : memref<4x8xf32>
  tile.launch (%i) in (%c32) {
    tile.store %one, %square[%c0, %i] : f32, memref<4x8xf32>
  }
  %flat = memref.alloc() : memref<32xf32>
  tile.launch (%i) in (%c32) {
    tile.store %one, %flat[%i] : f32, memref<32xf32>
  }
  %longer = memref.alloc() : memref<33xf32>
  tile.launch (%i) in (%c32) {
    tile.store %one, %longer[%i] : f32, memref<33xf32>
  }
  func.call @temporary(%n) : (index) -> ()
  %words = memref.alloc(%n) : memref<?xi32>
  tile.launch (%i) in (%c32) {
    %word = arith.index_cast %i : index to i32
    tile.store %word, %words[%i] : i32, memref<?xi32>
  }
  return
}
