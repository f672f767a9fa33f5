// RUN: tile-opt %s --convert-tile-host-to-llvm | tile-opt | FileCheck %s \
// RUN:   --implicit-check-not=gpu. --implicit-check-not=memref --implicit-check-not=llvm.alloca

!buffer = memref<?xf32, strided<[1], offset: ?>>

// CHECK: llvm.mlir.global private constant @[[MESSAGE:.*]]("too small")
module attributes {gpu.container_module} {
  memref.global "private" @tile__status : memref<1xi32>

  gpu.module @tile__kernels {
    llvm.func @__nv_sinf(f32) -> f32
    llvm.func @first() attributes {gpu.kernel} { llvm.return }
    gpu.func @second(%data: !buffer, %flag: i1, %status: memref<1xi32>) kernel { gpu.return }
  }

  // The arguments of a launch are on the stack once, not once for each trip.
  // CHECK-LABEL: llvm.func @tile__host_loop(
  // CHECK-SAME:      %[[CALL:.*]]: !llvm.ptr, %{{.*}}: !llvm.ptr) {
  // CHECK-NEXT:    %[[SIX:.*]] = llvm.mlir.constant(6 : i64)
  // CHECK-NEXT:    %[[WORDS:.*]] = llvm.alloca %[[SIX]] x i64
  // CHECK:         llvm.call @tile__get_status_record(%[[CALL]])
  // CHECK:         llvm.zext %{{.*}} : i1 to i64
  // CHECK:         %[[KERNEL:.*]] = llvm.mlir.constant(1 : i64)
  // CHECK:         llvm.call @tile__launch(%[[CALL]], %[[KERNEL]], {{.*}}, %[[WORDS]])
  // CHECK-COUNT-3: llvm.call @tile__refuse_argument
  // CHECK:         llvm.mlir.addressof @[[MESSAGE]]
  // CHECK:         llvm.call @tile__fail_assertion(%[[CALL]],
  // CHECK-NEXT:    llvm.return
  func.func @loop(%data: !buffer, %flag: i1, %n: index) attributes {tile.entry} {
    %c1 = arith.constant 1 : index
    %status = memref.get_global @tile__status : memref<1xi32>
    scf.for %i = %c1 to %n step %c1 {
      cf.assert %flag, "too small"
      gpu.launch_func @tile__kernels::@second blocks in (%i, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%data : !buffer, %flag : i1, %status : memref<1xi32>)
    }
    return
  }

  // The entry does not stand in for the function that it calls.
  // CHECK-LABEL: llvm.func @tile__host_erff(
  // CHECK:         %[[ERF:.*]] = llvm.call @erff(
  // CHECK:         %[[INTEGER:.*]] = llvm.fptosi %[[ERF]]
  // CHECK:         %[[FROZEN:.*]] = llvm.freeze %[[INTEGER]]
  // CHECK:         %[[SUM:.*]] = llvm.add %[[FROZEN]], %[[FROZEN]] overflow<nsw>
  // CHECK:         llvm.freeze %[[SUM]]
  // CHECK:         %[[DIVISOR:.*]] = llvm.select
  // CHECK:         llvm.udiv %[[FROZEN]], %[[DIVISOR]]
  func.func @erff(%x: f32) attributes {tile.entry} {
    %erf = math.erf %x : f32
    %integer = arith.fptosi %erf : f32 to i32
    %sum = arith.addi %integer, %integer overflow<nsw> : i32
    %quotient = arith.divui %integer, %sum : i32
    return
  }
}
