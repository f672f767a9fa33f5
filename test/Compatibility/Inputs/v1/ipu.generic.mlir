"builtin.module"() ({
  "gpu.module"() <{sym_name = "kernels"}> ({
    "memref.global"() <{constant, initial_value = dense<[3, 4]> : tensor<2xi32>, sym_name = "table", sym_visibility = "private", type = memref<2xi32>}> : () -> ()
    "gpu.func"() <{function_type = () -> ()}> ({
      %0 = "arith.constant"() <{value = 6 : i32}> : () -> i32
      %1 = "ipu.field"() <{index = 1 : i32, kind = "buffer"}> : () -> i32
      %2 = "ipu.field"() <{index = 2 : i32, kind = "low"}> : () -> f32
      %3 = "ipu.worker"() : () -> i32
      %4 = "ipu.address"() <{table = @table}> : () -> i32
      %5 = "ipu.load"(%4) <{mnemonic = "ld32"}> : (i32) -> f32
      %6:2 = "ipu.load"(%1, %0) <{mnemonic = "ld64"}> : (i32, i32) -> (vector<2xf32>, i32)
      %7 = "ipu.compute"(%2, %6#0) <{mnemonic = "f32v2add"}> : (f32, vector<2xf32>) -> vector<2xf32>
      "ipu.store"(%5, %1) : (f32, i32) -> ()
      %8 = "ipu.store"(%7, %6#1, %0) : (vector<2xf32>, i32, i32) -> i32
      "gpu.return"() : () -> ()
    }) {gpu.kernel, sym_name = "words", workgroup_attributions = 0 : i64} : () -> ()
    "gpu.func"() <{function_type = () -> ()}> ({
      "ipu.issue"() <{issue = "f32v2add %a3[0:1], %a1:B, %a2[0:1]"}> : () -> ()
      "ipu.branch"()[^bb3, ^bb1] <{issue = "brz %m4, ^"}> : () -> ()
    ^bb1:  // pred: ^bb0
      "ipu.branch"()[^bb2, ^bb3] <{issue = "rpt $m2, 0"}> : () -> ()
    ^bb2:  // 2 preds: ^bb1, ^bb2
      "ipu.issue"() <{issue = "ld64step $a4:5, $m0, $m1+=, 6; f16v4add $a0:1, $a0:1, $a4:5"}> : () -> ()
      "ipu.repeat_end"()[^bb2, ^bb3] : () -> ()
    ^bb3:  // 3 preds: ^bb0, ^bb1, ^bb2
      "ipu.branch"() <{issue = "exitz $m15"}> : () -> ()
    }) {gpu.kernel, sym_name = "machine", workgroup_attributions = 0 : i64} : () -> ()
  }) : () -> ()
}) : () -> ()

