// RUN: tile-opt %s --split-input-file --convert-triton-to-tile --verify-diagnostics

tt.func public @assembly(%n: i32) {
  // expected-error @below {{'tt.elementwise_inline_asm' is not supported}}
  %m = tt.elementwise_inline_asm "mov.b32 $0, $1;" {constraints = "=r,r", packed_element = 1 : i32, pure = true} %n : i32 -> i32
  tt.return
}

// -----

tt.func public @address(%n: i64) {
  // expected-error @below {{'tt.int_to_ptr' is not supported}}
  %p = tt.int_to_ptr %n : i64 -> !tt.ptr<f32>
  tt.return
}

// -----

// expected-error @below {{this is Triton's GPU IR}}
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>

// -----

// expected-error @below {{'tt.func' op has an argument of the unsupported type '!tt.ptr<f8E5M2>'}}
tt.func public @narrow_argument(%x: !tt.ptr<f8E5M2>) {
  tt.return
}

// -----

tt.func public @narrow_value(%x: !tt.ptr<f32>, %v: f32) {
  // expected-error @below {{'tt.fp_to_fp' op has the unsupported type 'f8E5M2'}}
  %narrow = tt.fp_to_fp %v, rounding = rtne : f32 -> f8E5M2
  %wide = tt.fp_to_fp %narrow : f8E5M2 -> f32
  tt.store %x, %wide : !tt.ptr<f32>
  tt.return
}

// -----

tt.func public @bessel(%v: f32) {
  // expected-error @below {{'tt.extern_elementwise' op calls '__nv_j0f', which is not supported}}
  %w = tt.extern_elementwise %v {libname = "", libpath = "", pure = true, symbol = "__nv_j0f"} : (f32) -> f32
  tt.return
}

// -----

tt.func public @mistyped(%n: i32) {
  // expected-error @below {{calls '__nv_hypotf', which is not supported}}
  %w = tt.extern_elementwise %n, %n {symbol = "__nv_hypotf"} : (i32, i32) -> f32
  tt.return
}

// -----

tt.func public @wide_atomic(%x: !tt.ptr<i8>, %n: i32) {
  %words = tt.bitcast %x : !tt.ptr<i8> -> !tt.ptr<i32>
  // expected-error @below {{'tt.atomic_rmw' op cannot work on booleans, or on elements wider}}
  %old = tt.atomic_rmw add, relaxed, gpu, %words, %n : (!tt.ptr<i32>, i32) -> i32
  tt.return
}

// -----

tt.func public @foreign() {
  // expected-error @below {{'memref.alloc' op has the unsupported type}}
  %m = memref.alloc() : memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  tt.return
}

// -----

tt.func public @recursive() {
  // expected-error @below {{cannot inline the recursive call of @recursive}}
  tt.call @recursive() : () -> ()
  tt.return
}

// -----

// expected-error @below {{a public 'tt.func' cannot return values}}
tt.func public @returns(%n: i32) -> i32 {
  tt.return %n : i32
}

// -----

// expected-error @below {{argument 0 cannot have a divisibility of 12}}
tt.func public @hint(%x: !tt.ptr<f32> {tt.divisibility = 12 : i32}) {
  tt.return
}

// -----

// expected-error @below {{a descriptor must be followed by its sizes and strides, ('i32', 'i64')}}
tt.func public @descriptor(%d: !tt.tensordesc<16xf32>, %n: i32) {
  tt.return
}

// -----

tt.func private @axis(%t: tensor<4xf32>) {
  // expected-error @below {{'tt.reduce' op expects an axis below 1, got 1}}
  %r = "tt.reduce"(%t) <{axis = 1 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    tt.reduce.return %a : f32
  }) : (tensor<4xf32>) -> f32
  tt.return
}

// -----

tt.func private @stretch(%t: tensor<4x2xf32>) {
  // expected-error @below {{'tt.broadcast' op cannot stretch}}
  %r = tt.broadcast %t : tensor<4x2xf32> -> tensor<4x4xf32>
  tt.return
}

// -----

tt.func private @range() {
  // expected-error @below {{'tt.make_range' op expects a result of shape [4]}}
  %r = tt.make_range {start = 2 : i32, end = 6 : i32} : tensor<8xi32>
  tt.return
}

// -----

tt.func private @unsplat(%t: tensor<4xf32>) {
  // expected-error @below {{'tt.unsplat' op expects one element}}
  %r = tt.unsplat %t : tensor<4xf32>
  tt.return
}

// -----

tt.func private @new_axis(%t: tensor<4xf32>) {
  // expected-error @below {{'tt.expand_dims' op expects an axis of at most 1, got -1}}
  %r = tt.expand_dims %t {axis = -1 : i32} : tensor<4xf32> -> tensor<4x1xf32>
  tt.return
}

// -----

tt.func private @long_axis(%t: tensor<4xf32>) {
  // expected-error @below {{'tt.expand_dims' op expects a result of shape [4, 1]}}
  %r = tt.expand_dims %t {axis = 1 : i32} : tensor<4xf32> -> tensor<4x2xf32>
  tt.return
}

// -----

tt.func private @order(%t: tensor<4x2xf32>) {
  // expected-error @below {{'tt.trans' op expects an order that names each axis once}}
  %r = tt.trans %t {order = array<i32: 0, -2>} : tensor<4x2xf32> -> tensor<2x4xf32>
  tt.return
}

// -----

tt.func private @join(%t: tensor<4xf32>) {
  // expected-error @below {{'tt.join' op expects a result of shape [4, 2]}}
  %r = tt.join %t, %t : tensor<4xf32> -> tensor<2x4xf32>
  tt.return
}

// -----

tt.func private @boundary(%p: !tt.ptr<tensor<4xf32>>) {
  // expected-error @below {{'tt.load' op expects an axis below 1, got 1}}
  %r = tt.load %p {boundaryCheck = array<i32: 1>} : !tt.ptr<tensor<4xf32>>
  tt.return
}

// -----

tt.func public @pointer_in_combiner(%x: !tt.ptr<i32>, %n: i32, %which: i1) {
  %t = tt.splat %n : i32 -> tensor<4xi32>
  // expected-error @below {{'tt.reduce' op may only do arithmetic on scalars in its body}}
  %r = "tt.reduce"(%t) <{axis = 0 : i32}> ({
  ^bb0(%a: i32, %b: i32):
    %p = scf.if %which -> !tt.ptr<i32> {
      %q = tt.addptr %x, %a : !tt.ptr<i32>, i32
      scf.yield %q : !tt.ptr<i32>
    } else {
      scf.yield %x : !tt.ptr<i32>
    }
    %v = tt.load %p : !tt.ptr<i32>
    tt.reduce.return %v : i32
  }) : (tensor<4xi32>) -> i32
  tt.store %x, %r : !tt.ptr<i32>
  tt.return
}
