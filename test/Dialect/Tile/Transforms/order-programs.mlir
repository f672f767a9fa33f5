// RUN: tile-opt %s --tile-order-programs | FileCheck %s
// RUN: tile-opt %s --tile-order-programs=chip=vulkan | FileCheck %s --check-prefix=PLAIN

!matrix = memref<?x?xf16>
!factor = tensor<64x64xf16>
!sums = tensor<64x64xf32>

func.func private @multiply(%a: !matrix, %b: !matrix, %c: memref<?x?xf32>, %row: index,
                            %column: index, %depth: index) {
  %c0 = arith.constant 0 : index
  %step = arith.constant 64 : index
  %zeros = arith.constant dense<0.0> : !sums
  %all = scf.for %at = %c0 to %depth step %step iter_args(%sums = %zeros) -> !sums {
    %left = tile.load %a[%row, %at] : !matrix -> !factor
    %right = tile.load %b[%at, %column] : !matrix -> !factor
    %more = tile.dot %left, %right, %sums : !factor, !factor -> !sums
    scf.yield %more : !sums
  }
  tile.store %all, %c[%row, %column] : !sums, memref<?x?xf32>
  return
}

// CHECK-LABEL: @bands
//       CHECK: tile.launch (%[[I:.*]], %[[J:.*]]) in (%[[NI:.*]], %{{.*}}) {{.*}}{
//       CHECK:   %[[HEIGHT:.*]] = arith.constant 16
//       CHECK:   %[[WITHIN:.*]] = arith.remui %[[J]], %[[HEIGHT]]
//       CHECK:   %[[BEFORE:.*]] = arith.muli %[[WITHIN]], %[[NI]]
//       CHECK:   %[[NUMBER:.*]] = arith.addi %[[BEFORE]], %[[I]]
//       CHECK:   arith.divui %[[NUMBER]], %[[ROWS:.*]] :
//       CHECK:   arith.remui %[[NUMBER]], %[[ROWS]]
// PLAIN-LABEL: @bands
//   PLAIN-NOT: arith.remui
func.func @bands(%a: !matrix, %b: !matrix, %c: memref<?x?xf32>, %m: index, %n: index, %k: index) {
  tile.launch (%i, %j) in (%m, %n) {
    func.call @multiply(%a, %b, %c, %i, %j, %k) : (!matrix, !matrix, memref<?x?xf32>, index, index, index) -> ()
  }
  return
}

// CHECK-LABEL: @longest_first
//       CHECK: tile.launch (%[[I:.*]]) in (%[[N:.*]]) attributes
//       CHECK:   %[[LAST:.*]] = arith.subi %[[N]], %c1
//       CHECK:   %[[ID:.*]] = arith.subi %[[LAST]], %[[I]]
//       CHECK:   scf.for %{{.*}} to %[[ID]]
// PLAIN-LABEL: @longest_first
//   PLAIN-NOT: arith.subi
func.func @longest_first(%a: !matrix, %b: !matrix, %c: memref<?x?xf32>, %m: index) {
  tile.launch (%i) in (%m) {
    func.call @multiply(%a, %b, %c, %i, %i, %i) : (!matrix, !matrix, memref<?x?xf32>, index, index, index) -> ()
  }
  return
}

// A batch shares no factor.
// CHECK-LABEL: @batch
//   CHECK-NOT: arith.remui
func.func @batch(%a: !matrix, %b: !matrix, %c: memref<?x?xf32>, %m: index, %n: index, %k: index) {
  tile.launch (%i, %j) in (%m, %n) {
    func.call @multiply(%a, %b, %c, %j, %j, %k) : (!matrix, !matrix, memref<?x?xf32>, index, index, index) -> ()
  }
  return
}
