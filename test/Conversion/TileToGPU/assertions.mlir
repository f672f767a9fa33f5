// RUN: tile-opt %s --convert-tile-to-gpu | FileCheck %s --implicit-check-not=cf.assert
// RUN: tile-opt %s --convert-tile-to-gpu --convert-tile-to-gpu \
// RUN:   | FileCheck %s --implicit-check-not=cf.assert

func.func @assertions(%a: i1, %b: i1, %c: i1, %n: index) {
  // CHECK: cf.assert %arg0, "{{[^:]*}}assertions.mlir:[[#@LINE+1]]:3: on the host"
  cf.assert %a, "on the host"
  // CHECK: memref.get_global @tile__status
  tile.launch (%i) in (%n) threads(32) {
    // CHECK: gpu.module @tile__kernels
    // CHECK-SAME: tile.assertions = ["{{[^:]*}}assertions.mlir:[[#@LINE+1]]:5: first",
    cf.assert %b, "first"
    // CHECK-SAME: "{{[^:]*}}assertions.mlir:[[#@LINE+1]]:5: second"]
    cf.assert %c, "second"
  }
  return
}

// The earlier assertion has the greater code, and neither ends the kernel.
// CHECK: scf.if
// CHECK-NEXT: memref.atomic_rmw maxu %c-1_i32
// CHECK-NEXT: }
// CHECK: scf.if
// CHECK-NEXT: memref.atomic_rmw maxu %c-2_i32
// CHECK-NEXT: }
