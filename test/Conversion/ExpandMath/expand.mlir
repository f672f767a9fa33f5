// RUN: tile-opt %s --pass-pipeline='builtin.module(gpu.module(tile-expand-math,cse))' | FileCheck %s

gpu.module @kernels {

// CHECK-LABEL: @erf_of_vector
//   CHECK-NOT:   math.erf
//       CHECK:   math.exp2 %{{.*}} fastmath<afn> : vector<8xf32>
//   CHECK-NOT:   {{math.erf|math.exp2|scf\.}}
func.func @erf_of_vector(%x: vector<8xf32>) -> vector<8xf32> {
  %y = math.erf %x : vector<8xf32>
  return %y : vector<8xf32>
}

// CHECK-LABEL: @narrow_types_widen
//  CHECK-NEXT:   %[[WIDE:.*]] = arith.extf %arg0 : bf16 to f32
//  CHECK-NEXT:   %[[SINE:.*]] = math.sin %[[WIDE]] : f32
//  CHECK-NEXT:   %[[NARROW:.*]] = arith.truncf %[[SINE]] : f32 to bf16
//  CHECK-NEXT:   return %[[NARROW]]
func.func @narrow_types_widen(%x: bf16) -> bf16 {
  %y = math.sin %x : bf16
  return %y : bf16
}

// CHECK-LABEL: @approximate_exp
//  CHECK-NEXT:   %[[LOG2E:.*]] = arith.constant 1.442695
//  CHECK-NEXT:   %[[SCALED:.*]] = arith.mulf %arg0, %[[LOG2E]]
//  CHECK-NEXT:   math.exp2 %[[SCALED]] fastmath<afn>
//  CHECK-NEXT:   return
func.func @approximate_exp(%x: f32) -> f32 {
  %y = math.exp %x fastmath<afn> : f32
  return %y : f32
}

// CHECK-LABEL: @division_by_constant
//       CHECK:   %[[FIFTH:.*]] = arith.constant 2.000000e-01
//  CHECK-NEXT:   arith.mulf %arg0, %[[FIFTH]] fastmath<arcp,contract>
//  CHECK-NEXT:   return
func.func @division_by_constant(%x: f32) -> f32 {
  %five = arith.constant 5.0 : f32
  %y = arith.divf %x, %five fastmath<arcp, contract> : f32
  return %y : f32
}

// CHECK-LABEL: @approximate_division
//  CHECK-NEXT:   %[[ONE:.*]] = arith.constant 1.0
//  CHECK-NEXT:   %[[INVERSE:.*]] = arith.divf %[[ONE]], %arg1 fastmath<afn>
//  CHECK-NEXT:   arith.mulf %arg0, %[[INVERSE]]
func.func @approximate_division(%x: f32, %y: f32) -> f32 {
  %z = arith.divf %x, %y fastmath<afn> : f32
  return %z : f32
}

// CHECK-LABEL: @wide_integer_to_bf16
//       CHECK:   math.ctlz
//       CHECK:   %[[EXACT:.*]] = arith.uitofp %{{.*}} : i32 to f32
//  CHECK-NEXT:   arith.truncf %[[EXACT]] : f32 to bf16
func.func @wide_integer_to_bf16(%n: i32) -> bf16 {
  %y = arith.uitofp %n : i32 to bf16
  return %y : bf16
}

// CHECK-LABEL: @left_to_the_target
//  CHECK-NEXT:   math.rsqrt %arg0 fastmath<afn> : f32
//  CHECK-NEXT:   arith.constant 5.0
//  CHECK-NEXT:   arith.divf %{{[^ ]*}}, %{{[^ ]*}} : f32
//  CHECK-NEXT:   math.exp %arg1 : f64
//  CHECK-NEXT:   math.fma %arg2, %arg2, %arg2 : f16
//  CHECK-NEXT:   arith.sitofp %arg3 : i16 to bf16
//  CHECK-NEXT:   return
func.func @left_to_the_target(%x: f32, %wide: f64, %half: f16, %n: i16)
    -> (f32, f64, f16, bf16) {
  %root = math.rsqrt %x fastmath<afn> : f32
  %five = arith.constant 5.0 : f32
  %exact = arith.divf %root, %five : f32
  %exp = math.exp %wide : f64
  %fused = math.fma %half, %half, %half : f16
  %converted = arith.sitofp %n : i16 to bf16
  return %exact, %exp, %fused, %converted : f32, f64, f16, bf16
}

}
