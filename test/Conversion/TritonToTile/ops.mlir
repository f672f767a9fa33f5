// RUN: tile-opt %s --split-input-file --convert-triton-to-tile | FileCheck %s --implicit-check-not="= tt."

// Each op once, in kernels small enough to seed the fuzzer. test/Triton checks results.

// CHECK-LABEL: func @shapes
// CHECK: tile.transpose
tt.func public @shapes(%n: i32) {
  %r = tt.make_range {start = 0 : i32, end = 4 : i32} : tensor<4xi32>
  %s = tt.splat %n : i32 -> tensor<4xi32>
  %c = tt.cat %r, %s : tensor<4xi32> -> tensor<8xi32>
  %e = tt.expand_dims %c {axis = 1 : i32} : tensor<8xi32> -> tensor<8x1xi32>
  %b = tt.broadcast %e : tensor<8x1xi32> -> tensor<8x4xi32>
  %t = tt.trans %b {order = array<i32: 1, 0>} : tensor<8x4xi32> -> tensor<4x8xi32>
  %j = tt.join %t, %t : tensor<4x8xi32> -> tensor<4x8x2xi32>
  %f = tt.reshape %j allow_reorder : tensor<4x8x2xi32> -> tensor<32x2xi32>
  %x, %y = tt.split %f : tensor<32x2xi32> -> tensor<32xi32>
  %o = tt.splat %n : i32 -> tensor<1xi32>
  %u = tt.unsplat %o : tensor<1xi32>
  tt.print "values" {isSigned = array<i32: 0, 1>} : %t, %y, %u : tensor<4x8xi32>, tensor<32xi32>, i32
  tt.return
}

// -----

// CHECK-LABEL: func @arithmetic
// CHECK: math.powf
tt.func public @arithmetic(%v: f32, %n: i32) {
  %a = tt.approx_divf %v, %v : f32
  %d = tt.precise_divf %a, %v : f32
  %q = tt.precise_sqrt %d : f32
  %c = tt.clampf %q, %a, %d, propagateNan = all : f32
  %h = tt.mulhiui %n, %n : i32
  %b = tt.bitcast %h : i32 -> f32
  %p = tt.extern_elementwise %c, %b {symbol = "__nv_powf"} : (f32, f32) -> f32
  %l = tt.extern_elementwise %p, %n {symbol = "__nv_ldexpf"} : (f32, i32) -> f32
  %i = tt.extern_elementwise %l {symbol = "__nv_float2int_rd"} : (f32) -> i32
  %w = tt.extern_elementwise %i {symbol = "__nv_int_as_float"} : (i32) -> f32
  %f = tt.fp_to_fp %w, rounding = rtz : f32 -> f16
  %z = arith.cmpi eq, %n, %h : i32
  tt.assert %z, "equal" : i1
  tt.print "value" : %f : f16
  tt.return
}

// -----

// CHECK-LABEL: func @product
// CHECK: tile.dot
tt.func public @product(%v: f16) {
  %a = tt.splat %v : f16 -> tensor<16x32xf16>
  %b = tt.splat %v : f16 -> tensor<32x8xf16>
  %z = arith.constant dense<0.0> : tensor<16x8xf32>
  %d = tt.dot %a, %b, %z, inputPrecision = tf32 : tensor<16x32xf16> * tensor<32x8xf16> -> tensor<16x8xf32>
  tt.print "product" : %d : tensor<16x8xf32>
  tt.return
}

// -----

// CHECK-LABEL: func @combiners
// CHECK: tile.scan
tt.func public @combiners(%n: i32) {
  %r = tt.make_range {start = 0 : i32, end = 8 : i32} : tensor<8xi32>
  %s = "tt.scan"(%r) <{axis = 0 : i32, reverse = true}> ({
  ^bb0(%a: i32, %b: i32):
    %c = arith.addi %a, %b : i32
    tt.scan.return %c : i32
  }) : (tensor<8xi32>) -> tensor<8xi32>
  %m = "tt.map_elementwise"(%s) <{pack = 1 : i32}> ({
  ^bb0(%a: i32):
    %c = arith.muli %a, %n : i32
    tt.map_elementwise.return %c : i32
  }) : (tensor<8xi32>) -> tensor<8xi32>
  %g = tt.gather %m[%r] {axis = 0 : i32} : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi32>
  %h = tt.histogram %g : tensor<8xi32> -> tensor<4xi32>
  %t = "tt.reduce"(%h) <{axis = 0 : i32}> ({
  ^bb0(%a: i32, %b: i32):
    %less = arith.cmpi slt, %a, %b : i32
    %c = arith.select %less, %a, %b : i32
    tt.reduce.return %c : i32
  }) : (tensor<4xi32>) -> i32
  tt.print "least" : %t : i32
  tt.return
}

// -----

// With as many axes as a tile can have, none is left to compare along.
// CHECK-LABEL: func @most_axes
// CHECK: memref.alloc
!tile = tensor<1x1x1x1x1x1x2x2xi32>
tt.func public @most_axes(%n: i32) {
  %s = tt.splat %n : i32 -> !tile
  %g = tt.gather %s[%s] {axis = 7 : i32} : (!tile, !tile) -> !tile
  tt.print "gathered" : %g : !tile
  tt.return
}

// -----

// CHECK-LABEL: func @pointers
// CHECK: tile.load
tt.func public @pointers(%x: !tt.ptr<f32> {tt.divisibility = 16 : i32}, %n: i32) {
  %zero = arith.constant 0 : i32
  %step = arith.constant 64 : i32
  %pad = arith.constant dense<1.0> : tensor<64xf32>
  %id = tt.get_program_id x : i32
  %first = arith.muli %id, %step : i32
  %r = tt.make_range {start = 0 : i32, end = 64 : i32} : tensor<64xi32>
  %f = tt.splat %first : i32 -> tensor<64xi32>
  %at = arith.addi %f, %r : tensor<64xi32>
  %end = tt.splat %n : i32 -> tensor<64xi32>
  %mask = arith.cmpi slt, %at, %end : tensor<64xi32>
  %base = tt.splat %x : !tt.ptr<f32> -> tensor<64x!tt.ptr<f32>>
  %start = tt.addptr %base, %at : tensor<64x!tt.ptr<f32>>, tensor<64xi32>
  %last = scf.for %i = %zero to %n step %step iter_args(%p = %start) -> (tensor<64x!tt.ptr<f32>>) : i32 {
    %v = tt.load %p, %mask, %pad : tensor<64x!tt.ptr<f32>>
    tt.store %start, %v, %mask : tensor<64x!tt.ptr<f32>>
    %next = tt.addptr %p, %end : tensor<64x!tt.ptr<f32>>, tensor<64xi32>
    scf.yield %next : tensor<64x!tt.ptr<f32>>
  }
  tt.return
}

// -----

// CHECK-LABEL: func @atomics
// CHECK: tile.atomic
tt.func public @atomics(%x: !tt.ptr<i32>, %y: !tt.ptr<i32>, %n: i32, %which: i1) {
  %p = arith.select %which, %x, %y : !tt.ptr<i32>
  %a = tt.atomic_rmw max, acq_rel, gpu, %p, %n, %which : (!tt.ptr<i32>, i32, i1) -> i32
  %c = tt.atomic_cas relaxed, gpu, %x, %a, %n : (!tt.ptr<i32>, i32, i32) -> i32
  %h = tt.bitcast %y : !tt.ptr<i32> -> !tt.ptr<f16>
  %l = tt.atomic_load acquire, sys, %h : (!tt.ptr<f16>) -> f16
  tt.atomic_store release, cta, %h, %l : !tt.ptr<f16>
  tt.return
}

// -----

// CHECK-LABEL: func @blocks
// CHECK: tile.store
tt.func public @blocks(%x: !tt.ptr<f32>, %size: i64, %n: i32) {
  %one = arith.constant 1 : i64
  %p = tt.make_tensor_ptr %x, [%size, %size], [%size, %one], [%n, %n] : <tensor<8x4xf32>>
  %q = tt.advance %p, [%n, %n] : <tensor<8x4xf32>>
  %v = tt.load %p {boundaryCheck = array<i32: 0, 1>, padding = 2 : i32} : !tt.ptr<tensor<8x4xf32>>
  tt.store %q, %v {boundaryCheck = array<i32: 0, 1>} : !tt.ptr<tensor<8x4xf32>>
  tt.return
}

// -----

// CHECK-LABEL: func @descriptors
// CHECK: tile.atomic
tt.func public @descriptors(%d: !tt.tensordesc<8xf32>, %n: i32, %one: i64, %x: !tt.ptr<f32>) {
  %v = tt.descriptor_load %d[%n] : !tt.tensordesc<8xf32> -> tensor<8xf32>
  tt.descriptor_store %d[%n], %v : !tt.tensordesc<8xf32>, tensor<8xf32>
  tt.descriptor_reduce add, %d[%n], %v : !tt.tensordesc<8xf32>, tensor<8xf32>
  %e = tt.make_tensor_descriptor %x, [%n, %n], [%one, %one] : <f32>, <1x8xf32>
  %r = tt.make_range {start = 0 : i32, end = 4 : i32} : tensor<4xi32>
  %g = tt.descriptor_gather %e[%r, %n] : (!tt.tensordesc<1x8xf32>, tensor<4xi32>, i32) -> tensor<4x8xf32>
  tt.descriptor_scatter %e[%r, %n], %g : !tt.tensordesc<1x8xf32>, tensor<4xi32>, i32, tensor<4x8xf32>
  tt.return
}

// -----

tt.func private @magnitude(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %negative = arith.cmpi slt, %n, %zero : i32
  cf.cond_br %negative, ^negate, ^keep
^negate:
  %m = arith.subi %zero, %n : i32
  tt.return %m : i32
^keep:
  tt.return %n : i32
}

// CHECK-LABEL: func @control
// CHECK: scf.while
tt.func public @control(%x: !tt.ptr<i32>, %n: i32) {
  %count = tt.get_num_programs y : i32
  %last = scf.while (%p = %x) : (!tt.ptr<i32>) -> !tt.ptr<i32> {
    %v = tt.load %p : !tt.ptr<i32>
    %m = tt.call @magnitude(%v) : (i32) -> i32
    %more = arith.cmpi slt, %m, %n : i32
    scf.condition(%more) %p : !tt.ptr<i32>
  } do {
  ^bb0(%p: !tt.ptr<i32>):
    %next = tt.addptr %p, %count : !tt.ptr<i32>, i32
    scf.yield %next : !tt.ptr<i32>
  }
  tt.store %last, %n : !tt.ptr<i32>
  tt.return
}
