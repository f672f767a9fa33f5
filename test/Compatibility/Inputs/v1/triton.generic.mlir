"builtin.module"() ({
  "tt.func"() <{arg_attrs = [{tt.divisibility = 16 : i32}], function_type = (i32) -> i32, res_attrs = [{tt.constancy = 1 : i32}], sym_name = "same", sym_visibility = "private"}> ({
  ^bb0(%arg27: i32):
    "tt.return"(%arg27) : (i32) -> ()
  }) : () -> ()
  "tt.func"() <{function_type = (i1, tensor<4xi32>) -> (), sym_name = "programs", sym_visibility = "public"}> ({
  ^bb0(%arg25: i1, %arg26: tensor<4xi32>):
    %58 = "tt.get_program_id"() <{axis = 0 : i32}> : () -> i32
    %59 = "tt.get_program_id"() <{axis = 1 : i32}> : () -> i32
    %60 = "tt.get_num_programs"() <{axis = 2 : i32}> : () -> i32
    %61 = "tt.call"(%58) <{callee = @same}> : (i32) -> i32
    "tt.assert"(%arg25) <{message = "holds"}> : (i1) -> ()
    "tt.print"(%arg26) <{isSigned = array<i32: 1>, prefix = "t: "}> : (tensor<4xi32>) -> ()
    "tt.grid_dependency_wait"() : () -> ()
    "tt.grid_dependency_launch_dependents"() : () -> ()
    "tt.return"() : () -> ()
  }) : () -> ()
  "tt.func"() <{function_type = (f32, tensor<4xf32>, tensor<1xf32>, tensor<4x2xf32>, tensor<4xi1>) -> (), sym_name = "shapes", sym_visibility = "public"}> ({
  ^bb0(%arg20: f32, %arg21: tensor<4xf32>, %arg22: tensor<1xf32>, %arg23: tensor<4x2xf32>, %arg24: tensor<4xi1>):
    %45 = "tt.make_range"() <{end = 6 : i32, start = 2 : i32}> : () -> tensor<4xi32>
    %46 = "tt.splat"(%arg20) : (f32) -> tensor<4xf32>
    %47 = "tt.unsplat"(%arg22) : (tensor<1xf32>) -> f32
    %48 = "tt.broadcast"(%arg22) : (tensor<1xf32>) -> tensor<4xf32>
    %49 = "tt.expand_dims"(%arg21) <{axis = 1 : i32}> : (tensor<4xf32>) -> tensor<4x1xf32>
    %50 = "tt.reshape"(%arg21) <{allow_reorder}> : (tensor<4xf32>) -> tensor<2x2xf32>
    %51 = "tt.reshape"(%arg21) <{efficient_layout}> : (tensor<4xf32>) -> tensor<2x2xf32>
    %52 = "tt.trans"(%arg23) <{order = array<i32: 1, 0>}> : (tensor<4x2xf32>) -> tensor<2x4xf32>
    %53 = "tt.cat"(%arg21, %46) : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
    %54 = "tt.join"(%arg21, %46) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4x2xf32>
    %55 = "tt.histogram"(%45, %arg24) : (tensor<4xi32>, tensor<4xi1>) -> tensor<8xi32>
    %56 = "tt.gather"(%arg21, %45) <{axis = 0 : i32}> : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
    %57:2 = "tt.split"(%arg23) : (tensor<4x2xf32>) -> (tensor<4xf32>, tensor<4xf32>)
    "tt.return"() : () -> ()
  }) : () -> ()
  "tt.func"() <{function_type = (f32, f32, i32, tensor<4x4xf32>) -> (), sym_name = "arithmetic", sym_visibility = "public"}> ({
  ^bb0(%arg16: f32, %arg17: f32, %arg18: i32, %arg19: tensor<4x4xf32>):
    %30 = "tt.bitcast"(%arg16) : (f32) -> i32
    %31 = "tt.fp_to_fp"(%arg16) <{rounding = 0 : i32}> : (f32) -> f16
    %32 = "tt.fp_to_fp"(%arg16) <{rounding = 1 : i32}> : (f32) -> f16
    %33 = "tt.approx_divf"(%arg16, %arg17) : (f32, f32) -> f32
    %34 = "tt.precise_divf"(%arg16, %arg17) : (f32, f32) -> f32
    %35 = "tt.mulhiui"(%arg18, %30) : (i32, i32) -> i32
    %36 = "tt.precise_sqrt"(%arg16) : (f32) -> f32
    %37 = "tt.clampf"(%arg16, %arg17, %33) <{propagateNan = 0 : i32}> : (f32, f32, f32) -> f32
    %38 = "tt.clampf"(%arg16, %arg17, %33) <{propagateNan = 1 : i32}> : (f32, f32, f32) -> f32
    %39 = "tt.extern_elementwise"(%arg16) <{symbol = "__nv_erff"}> : (f32) -> f32
    %40 = "tt.dot"(%arg19, %arg19, %arg19) <{inputPrecision = 0 : i32}> : (tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    %41 = "tt.dot"(%arg19, %arg19, %arg19) <{inputPrecision = 1 : i32}> : (tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    %42 = "tt.dot"(%arg19, %arg19, %arg19) <{inputPrecision = 2 : i32}> : (tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    %43 = "tt.dot"(%arg19, %arg19, %arg19) <{inputPrecision = 3 : i32}> : (tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    %44 = "tt.dot"(%arg19, %arg19, %arg19) <{inputPrecision = 4 : i32}> : (tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    "tt.return"() : () -> ()
  }) : () -> ()
  "tt.func"() <{function_type = (tensor<4xf32>) -> (), sym_name = "regions", sym_visibility = "public"}> ({
  ^bb0(%arg10: tensor<4xf32>):
    %27 = "tt.reduce"(%arg10) <{axis = 0 : i32}> ({
    ^bb0(%arg14: f32, %arg15: f32):
      "tt.reduce.return"(%arg15) : (f32) -> ()
    }) : (tensor<4xf32>) -> f32
    %28 = "tt.scan"(%arg10) <{axis = 0 : i32, reverse = true}> ({
    ^bb0(%arg12: f32, %arg13: f32):
      "tt.scan.return"(%arg13) : (f32) -> ()
    }) : (tensor<4xf32>) -> tensor<4xf32>
    %29 = "tt.map_elementwise"(%arg10) <{pack = 1 : i32}> ({
    ^bb0(%arg11: f32):
      "tt.map_elementwise.return"(%arg11) : (f32) -> ()
    }) : (tensor<4xf32>) -> tensor<4xf32>
    "tt.return"() : () -> ()
  }) : () -> ()
  "tt.func"() <{function_type = (!tt.ptr<i32>, i32, i32, i1) -> (), sym_name = "pointers", sym_visibility = "public"}> ({
  ^bb0(%arg6: !tt.ptr<i32>, %arg7: i32, %arg8: i32, %arg9: i1):
    %9 = "tt.addptr"(%arg6, %arg7) : (!tt.ptr<i32>, i32) -> !tt.ptr<i32>
    %10 = "tt.load"(%arg6, %arg9, %arg7) <{isVolatile = true, operandSegmentSizes = array<i32: 1, 1, 1>}> : (!tt.ptr<i32>, i1, i32) -> i32
    %11 = "tt.load"(%arg6) <{cache = 1 : i32, operandSegmentSizes = array<i32: 1, 0, 0>}> : (!tt.ptr<i32>) -> i32
    %12 = "tt.load"(%arg6) <{cache = 2 : i32, operandSegmentSizes = array<i32: 1, 0, 0>}> : (!tt.ptr<i32>) -> i32
    %13 = "tt.load"(%arg6) <{cache = 3 : i32, operandSegmentSizes = array<i32: 1, 0, 0>}> : (!tt.ptr<i32>) -> i32
    %14 = "tt.load"(%arg6) <{cache = 7 : i32, operandSegmentSizes = array<i32: 1, 0, 0>}> : (!tt.ptr<i32>) -> i32
    %15 = "tt.load"(%arg6) <{evict = 1 : i32, operandSegmentSizes = array<i32: 1, 0, 0>}> : (!tt.ptr<i32>) -> i32
    "tt.store"(%arg6, %arg7, %arg9) <{cache = 4 : i32, evict = 2 : i32}> : (!tt.ptr<i32>, i32, i1) -> ()
    "tt.store"(%arg6, %arg7) <{cache = 5 : i32, evict = 3 : i32}> : (!tt.ptr<i32>, i32) -> ()
    "tt.store"(%arg6, %arg7) <{cache = 6 : i32}> : (!tt.ptr<i32>, i32) -> ()
    %16 = "tt.atomic_rmw"(%arg6, %arg7, %arg9) <{atomic_rmw_op = 1 : i32, scope = 1 : i32, sem = 1 : i32}> : (!tt.ptr<i32>, i32, i1) -> i32
    %17 = "tt.atomic_rmw"(%arg6, %arg7, %arg9) <{atomic_rmw_op = 2 : i32, scope = 2 : i32, sem = 2 : i32}> : (!tt.ptr<i32>, i32, i1) -> i32
    %18 = "tt.atomic_rmw"(%arg6, %arg7, %arg9) <{atomic_rmw_op = 3 : i32, scope = 3 : i32, sem = 3 : i32}> : (!tt.ptr<i32>, i32, i1) -> i32
    %19 = "tt.atomic_rmw"(%arg6, %arg7, %arg9) <{atomic_rmw_op = 4 : i32, scope = 1 : i32, sem = 4 : i32}> : (!tt.ptr<i32>, i32, i1) -> i32
    %20 = "tt.atomic_rmw"(%arg6, %arg7, %arg9) <{atomic_rmw_op = 6 : i32, scope = 2 : i32, sem = 1 : i32}> : (!tt.ptr<i32>, i32, i1) -> i32
    %21 = "tt.atomic_rmw"(%arg6, %arg7, %arg9) <{atomic_rmw_op = 7 : i32, scope = 3 : i32, sem = 2 : i32}> : (!tt.ptr<i32>, i32, i1) -> i32
    %22 = "tt.atomic_rmw"(%arg6, %arg7, %arg9) <{atomic_rmw_op = 8 : i32, scope = 1 : i32, sem = 3 : i32}> : (!tt.ptr<i32>, i32, i1) -> i32
    %23 = "tt.atomic_rmw"(%arg6, %arg7, %arg9) <{atomic_rmw_op = 9 : i32, scope = 2 : i32, sem = 4 : i32}> : (!tt.ptr<i32>, i32, i1) -> i32
    %24 = "tt.atomic_rmw"(%arg6, %arg7, %arg9) <{atomic_rmw_op = 10 : i32, scope = 3 : i32, sem = 1 : i32}> : (!tt.ptr<i32>, i32, i1) -> i32
    %25 = "tt.atomic_cas"(%arg6, %arg7, %arg8) <{scope = 1 : i32, sem = 4 : i32}> : (!tt.ptr<i32>, i32, i32) -> i32
    %26 = "tt.atomic_load"(%arg6, %arg9) <{scope = 1 : i32, sem = 2 : i32}> : (!tt.ptr<i32>, i1) -> i32
    "tt.atomic_store"(%arg6, %arg7, %arg9) <{scope = 1 : i32, sem = 3 : i32}> : (!tt.ptr<i32>, i32, i1) -> ()
    "tt.return"() : () -> ()
  }) : () -> ()
  "tt.func"() <{function_type = (!tt.ptr<f32>, i64, i64, i32, i32, tensor<4xi32>) -> (), sym_name = "blocks", sym_visibility = "public"}> ({
  ^bb0(%arg0: !tt.ptr<f32>, %arg1: i64, %arg2: i64, %arg3: i32, %arg4: i32, %arg5: tensor<4xi32>):
    %0 = "tt.make_tensor_ptr"(%arg0, %arg1, %arg2, %arg3) : (!tt.ptr<f32>, i64, i64, i32) -> !tt.ptr<tensor<4xf32>>
    %1 = "tt.advance"(%0, %arg4) : (!tt.ptr<tensor<4xf32>>, i32) -> !tt.ptr<tensor<4xf32>>
    %2 = "tt.load"(%1) <{boundaryCheck = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>, padding = 2 : i32}> : (!tt.ptr<tensor<4xf32>>) -> tensor<4xf32>
    "tt.store"(%0, %2) <{boundaryCheck = array<i32: 0>}> : (!tt.ptr<tensor<4xf32>>, tensor<4xf32>) -> ()
    %3 = "tt.make_tensor_descriptor"(%arg0, %arg3, %arg4, %arg1, %arg2) <{padding = 1 : i32}> : (!tt.ptr<f32>, i32, i32, i64, i64) -> !tt.tensordesc<tensor<4x4xf32>>
    %4 = "tt.descriptor_load"(%3, %arg3, %arg4) <{cache = 3 : i32, evict = 3 : i32}> : (!tt.tensordesc<tensor<4x4xf32>>, i32, i32) -> tensor<4x4xf32>
    "tt.descriptor_store"(%3, %4, %arg4, %arg3) : (!tt.tensordesc<tensor<4x4xf32>>, tensor<4x4xf32>, i32, i32) -> ()
    "tt.descriptor_reduce"(%3, %4, %arg3, %arg4) <{update = 4 : i32}> : (!tt.tensordesc<tensor<4x4xf32>>, tensor<4x4xf32>, i32, i32) -> ()
    %5 = "tt.make_tensor_descriptor"(%arg0, %arg3, %arg4, %arg1, %arg2) : (!tt.ptr<f32>, i32, i32, i64, i64) -> !tt.tensordesc<tensor<1x4xf32>>
    %6 = "tt.descriptor_gather"(%5, %arg5, %arg4) : (!tt.tensordesc<tensor<1x4xf32>>, tensor<4xi32>, i32) -> tensor<4x4xf32>
    "tt.descriptor_scatter"(%5, %arg5, %arg4, %6) : (!tt.tensordesc<tensor<1x4xf32>>, tensor<4xi32>, i32, tensor<4x4xf32>) -> ()
    %7 = "arith.constant"() <{value = 1.000000e+00 : f32}> : () -> f32
    %8 = "tt.atomic_rmw"(%arg0, %7) <{atomic_rmw_op = 5 : i32, scope = 1 : i32, sem = 1 : i32}> : (!tt.ptr<f32>, f32) -> f32
    "tt.return"() : () -> ()
  }) : () -> ()
}) : () -> ()

