// RUN: tile-opt %s --pass-pipeline='builtin.module(gpu.module(gpu.func(ipu-coalesce,ipu-pipeline-loops,ipu-allocate-registers,ipu-build-phases,ipu-bundle)))' | FileCheck %s
// RUN: not tile-opt %s --pass-pipeline='builtin.module(gpu.module(gpu.func(ipu-select)))' 2>&1 | FileCheck %s --check-prefix=ORDER

// ORDER: error: 'gpu.func' op must have structured control flow

gpu.module @kernels {
  // The words are loaded straight into the pair, and the dead product goes.
  // CHECK-LABEL: @copies
  // CHECK-NEXT: "ld32 $a0, $m12, $m15, 0"
  // CHECK-NEXT: "ld32 $a1, $m12, $m15, 1"
  // CHECK-NEXT: "st64 $a0:1,
  gpu.func @copies() kernel {
    ipu.issue "ld32 %a1, $m12, $m15, 0"
    ipu.issue "ld32 %a2, $m12, $m15, 1"
    ipu.issue "or %a3, %a1, $a15"
    ipu.issue "or %a3[1], %a2, $a15"
    ipu.issue "f32mul %a4, %a1, %a2"
    ipu.issue "st64 %a3[0:1], $m12, $m15, 0"
    ipu.branch "exitz $m15" []
  }

  // CHECK-LABEL: @independent_trips
  // CHECK:      "ld32step
  // CHECK:      "rpt
  // CHECK-NEXT: preds:
  // CHECK-NEXT: "ld32step {{.*}}; f32add
  // CHECK-NEXT: "st32step {{.*}}; f32mul
  // CHECK-NEXT: ipu.repeat_end
  // CHECK-NEXT: preds:
  // CHECK-NEXT: "f32add
  // CHECK-NEXT: "st32step
  gpu.func @independent_trips() kernel {
    ipu.issue "setzi %m1, 0"
    ipu.issue "setzi %m2, 64"
    ipu.issue "setzi %m3, 9"
    ipu.branch "bri ^" [^body]
  ^body:
    ipu.issue "ld32step %a4, $m12, %m1+=, 1"
    ipu.issue "f32mul %a5, %a4, %a4"
    ipu.issue "f32add %a6, %a5, %a5"
    ipu.issue "st32step %a6, $m12, %m2+=, 1"
    ipu.branch "brnzdec %m3, ^" [^body, ^exit] {ipu.independent, ipu.short}
  ^exit:
    ipu.branch "exitz $m15" []
  }

  // The next trip may load what this one stores.
  // CHECK-LABEL: @dependent_trips
  // CHECK:      "rpt
  // CHECK-NEXT: preds:
  // CHECK-NEXT: "f32add
  // CHECK-NEXT: "st32step
  // CHECK-NEXT: "ld32step
  gpu.func @dependent_trips() kernel {
    ipu.issue "setzi %m1, 0"
    ipu.issue "setzi %m2, 4"
    ipu.issue "setzi %m3, 9"
    ipu.branch "bri ^" [^body]
  ^body:
    ipu.issue "ld32step %a4, $m12, %m1+=, 1"
    ipu.issue "f32add %a5, %a4, %a4"
    ipu.issue "st32step %a5, $m12, %m2+=, 1"
    ipu.branch "brnzdec %m3, ^" [^body, ^exit] {ipu.short}
  ^exit:
    ipu.branch "exitz $m15" []
  }

  // Three quads do not fit, and what is live crosses the barrier in the frame.
  // CHECK-LABEL: @frame
  // CHECK-SAME: ipu.spill_bytes = {{[1-9]}}
  // CHECK:      "br $m2"
  // CHECK:      "st32 $[[KEPT:m[0-9]+]], $m11, $m15, [[SLOT:[0-9]+]]
  // CHECK:      "exitnz $m15"
  // CHECK:      "ld32 $[[KEPT]], $m11, $m15, [[SLOT]]
  gpu.func @frame() kernel {
    ipu.issue "ld32 %m4, $m12, $m15, 0"
    ipu.issue "ld128 %a1[0:3], $m12, $m15, 0"
    ipu.issue "ld128 %a2[0:3], $m12, $m15, 1"
    ipu.issue "ld128 %a3[0:3], $m12, $m15, 2"
    ipu.issue "f32v4acc %a1[0:3]"
    ipu.issue "f32v4acc %a2[0:3]"
    ipu.issue "f32v4acc %a3[0:3]"
    gpu.barrier
    ipu.issue "st32 %m4, $m12, $m15, 1"
    ipu.branch "exitz $m15" []
  }
}
