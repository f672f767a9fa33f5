// Every pipeline leaves what is not a tile program as it was.
// DEFINE: %{opt} = tile-opt %s --allow-unregistered-dialect
// RUN: %{opt} --tile-to-nvvm | FileCheck %s
// RUN: %{opt} --tile-to-rocdl | FileCheck %s
// RUN: %{opt} --tile-to-spirv=lavapipe | FileCheck %s
// RUN: %{opt} --tile-to-air | FileCheck %s
// RUN: %{opt} --tile-to-ipu | FileCheck %s

// The compiler takes the entries alone, and says why another function is none.
// RUN: grep -v '"other\.' %s > %t.mlir
// RUN: tile-compile %t.mlir --target=sm_90 --emit=library -o %t.so
// RUN: FileCheck %s --check-prefix=HEADER --implicit-check-not=main < %t.h
// RUN: not tile-compile %t.mlir --target=sm_90 --entry=sum 2>&1 | FileCheck %s --check-prefix=NAMED
// HEADER: fill(
// NAMED: error: the entry @sum cannot return values

module attributes {gpu.container_module} {
  // CHECK: "other.thing"()
  "other.thing"() ({ "other.end"() : () -> () }) : () -> ()
  // CHECK: memref.global "private" @table
  memref.global "private" @table : memref<4xf32>
  // CHECK: func.func private @declared(i32)
  func.func private @declared(i32)

  // CHECK:      func.func private @unused(%{{.*}}: i32) -> i32
  func.func private @unused(%a: i32) -> i32 {
    return %a : i32
  }

  // CHECK:      func.func @sum(%{{.*}}: i32) -> i32 {
  // CHECK-NEXT:   arith.constant 0
  // CHECK-NEXT:   arith.addi
  // CHECK-NEXT:   "other.op"
  func.func @sum(%a: i32) -> i32 {
    %zero = arith.constant 0 : i32
    %b = arith.addi %a, %zero : i32
    "other.op"(%b) : (i32) -> ()
    return %b : i32
  }

  // CHECK:      gpu.module @theirs {
  // CHECK-NEXT:   gpu.func @kernel(%{{.*}}: f32, %{{.*}}: memref<4xf32>) kernel {
  // CHECK-NEXT:     math.exp
  gpu.module @theirs {
    gpu.func @kernel(%x: f32, %m: memref<4xf32>) kernel {
      %e = math.exp %x : f32
      gpu.return
    }
  }

  // CHECK:      module @nested {
  // CHECK-NEXT:   func.func @inner() {
  // CHECK-NEXT:     call @inner
  module @nested {
    func.func @inner() {
      func.call @inner() : () -> ()
      return
    }
  }

  // CHECK: func.func @fill({{.*}}tile.entry
  func.func @fill(%m: memref<4xf32>, %x: f32, %n: index) {
    tile.launch (%i) in (%n) {
      tile.store %x, %m[%i] : f32, memref<4xf32>
    }
    return
  }

  // CHECK:      func.func @main(%[[M:.*]]: memref<4xf32>, %[[X:.*]]: f32, %[[N:.*]]: index) {
  // CHECK-NEXT:   call @fill
  // CHECK-NEXT:   gpu.launch_func @theirs::@kernel {{.*}} args(%[[X]] : f32, %[[M]] : memref<4xf32>)
  // CHECK-NEXT:   memref.store
  func.func @main(%m: memref<4xf32>, %x: f32, %n: index) {
    func.call @fill(%m, %x, %n) : (memref<4xf32>, f32, index) -> ()
    gpu.launch_func @theirs::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%x : f32, %m : memref<4xf32>)
    memref.store %x, %m[%n] : memref<4xf32>
    return
  }
}
