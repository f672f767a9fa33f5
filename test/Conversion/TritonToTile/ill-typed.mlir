// RUN: tile-opt %s --split-input-file --convert-triton-to-tile --verify-diagnostics

// An error names the Triton op, whether or not anything uses its result.

tt.func private @reshape(%t: tensor<4xf32>) {
  // expected-error @below {{'tt.reshape' op cannot change the number of elements}}
  %r = tt.reshape %t : tensor<4xf32> -> tensor<2x4xf32>
  tt.return
}

// -----

tt.func private @cat(%t: tensor<4xf32>) {
  // expected-error @below {{'tt.cat' op expects a result of shape [8]}}
  %r = tt.cat %t, %t : tensor<4xf32> -> tensor<4xf32>
  tt.return
}

// -----

tt.func public @bitcast(%v: f32) {
  // expected-error @below {{'tt.bitcast' op cannot change the width, from 'f32' to 'i16'}}
  %r = tt.bitcast %v : f32 -> i16
  tt.return
}

// -----

tt.func public @dot_of_scalars(%v: f32) {
  // expected-error @below {{'tt.dot' op expects shapes BxMxK and BxKxN}}
  %r = tt.dot %v, %v, %v : f32 * f32 -> f32
  tt.return
}

// -----

tt.func private @dot_result(%a: tensor<4x4xf32>, %c: tensor<4x8xf32>) {
  // expected-error @below {{'tt.dot' op expects a result of shape [4, 4]}}
  %r = tt.dot %a, %a, %c : tensor<4x4xf32> * tensor<4x4xf32> -> tensor<4x8xf32>
  tt.return
}

// -----

tt.func private @dot_kinds(%a: tensor<4x4xi8>, %c: tensor<4x4xf32>) {
  // expected-error @below {{'tt.dot' op expects all floats or all integers}}
  %r = tt.dot %a, %a, %c : tensor<4x4xi8> * tensor<4x4xi8> -> tensor<4x4xf32>
  tt.return
}

// -----

tt.func private @dot_widths(%a: tensor<4x4xf16>, %c: tensor<4x4xf32>) {
  // expected-error @below {{'tt.dot' op expects factors of one width}}
  %r = tt.dot %a, %c, %c : tensor<4x4xf16> * tensor<4x4xf32> -> tensor<4x4xf32>
  tt.return
}

// -----

tt.func private @combiner(%t: tensor<4xf32>, %n: i32) {
  // expected-error @below {{'tt.reduce' op expects results with the elements of its operands, ('f32')}}
  %r = "tt.reduce"(%t) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    tt.reduce.return %n : i32
  }) : (tensor<4xf32>) -> i32
  tt.return
}

// -----

tt.func public @callee() {
  // expected-error @below {{'tt.call' op calls @missing, which is no function}}
  tt.call @missing() : () -> ()
  tt.return
}

// -----

tt.func public @call(%n: i32) {
  // expected-error @below {{'tt.call' op expects the type of @call, '(i32) -> ()', got '() -> ()'}}
  tt.call @call() : () -> ()
  tt.return
}

// -----

tt.func public @result(%n: i32) {
  // expected-error @below {{'tt.return' op expects its function's results, (), got ('i32')}}
  tt.return %n : i32
}

// -----

tt.func public @float_add(%x: !tt.ptr<i32>, %n: i32) {
  // expected-error @below {{'tt.atomic_rmw' op of this kind expects floats}}
  %r = tt.atomic_rmw fadd, relaxed, gpu, %x, %n : (!tt.ptr<i32>, i32) -> i32
  tt.return
}

// -----

tt.func public @mixed_operands(%v: f32, %w: f64) {
  // expected-error @below {{calls '__nv_powf', which is not supported as ('f32', 'f64') -> 'f32'}}
  %r = tt.extern_elementwise %v, %w {symbol = "__nv_powf"} : (f32, f64) -> f32
  tt.return
}

// -----

tt.func public @other_width(%v: f64) {
  // expected-error @below {{calls '__nv_expf', which is not supported as}}
  %r = tt.extern_elementwise %v {symbol = "__nv_expf"} : (f64) -> f64
  tt.return
}

// -----

tt.func public @other_result(%v: f32) {
  // expected-error @below {{calls '__nv_expf', which is not supported as}}
  %r = tt.extern_elementwise %v {symbol = "__nv_expf"} : (f32) -> i32
  tt.return
}

// -----

tt.func public @narrow_exponent(%v: f32, %n: i8) {
  // expected-error @below {{calls '__nv_ldexpf', which is not supported as}}
  %r = tt.extern_elementwise %v, %n {symbol = "__nv_ldexpf"} : (f32, i8) -> f32
  tt.return
}

// -----

tt.func public @other_conversion(%v: f32) {
  // expected-error @below {{calls '__nv_float2int_rn', which is not supported as}}
  %r = tt.extern_elementwise %v {symbol = "__nv_float2int_rn"} : (f32) -> f32
  tt.return
}

// -----

!tile = tensor<1x1x1x1x1x1x1x2x2xi32>
tt.func public @axes(%n: i32) {
  %s = tt.splat %n : i32 -> !tile
  // expected-error @below {{'tt.trans' op is supported on at most 8 axes}}
  %t = tt.trans %s {order = array<i32: 0, 1, 2, 3, 4, 5, 6, 8, 7>} : !tile -> !tile
  tt.print "transposed" : %t : !tile
  tt.return
}

// -----

// expected-error @below {{'tt.func' op has an argument of the unsupported type}}
tt.func public @empty_block(%d: !tt.tensordesc<0xf32>, %n: i32, %one: i64) {
  tt.return
}

// -----

tt.func public @encoding() {
  // expected-error @below {{'tt.make_range' op has the unsupported type}}
  %r = tt.make_range {start = 0 : i32, end = 4 : i32} : tensor<4xi32, "layout">
  tt.print "range" : %r : tensor<4xi32, "layout">
  tt.return
}
