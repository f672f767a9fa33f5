// Every op of the ipu dialect.

gpu.module @kernels {
  memref.global "private" constant @table : memref<2xi32> = dense<[3, 4]>

  gpu.func @words() kernel {
    %step = arith.constant 6 : i32
    %offset = ipu.field "buffer" 1 : i32
    %mean = ipu.field "low" 2 : f32
    %worker = ipu.worker
    %table = ipu.address @table
    %word = ipu.load "ld32" %table : f32
    %x, %next = ipu.load "ld64" %offset step %step : vector<2xf32>, i32
    %sum = ipu.compute "f32v2add"(%mean, %x) : (f32, vector<2xf32>) -> vector<2xf32>
    ipu.store %word, %offset : f32
    %last = ipu.store %sum, %next step %step : vector<2xf32>, i32
    gpu.return
  }

  gpu.func @machine() kernel {
    ipu.issue "f32v2add %a3[0:1], %a1:B, %a2[0:1]"
    ipu.branch "brz %m4, ^" [^exit, ^loop]
  ^loop:
    ipu.branch "rpt $m2, 0" [^body, ^exit]
  ^body:
    ipu.issue "ld64step $a4:5, $m0, $m1+=, 6; f16v4add $a0:1, $a0:1, $a4:5"
    ipu.repeat_end ^body, ^exit
  ^exit:
    ipu.branch "exitz $m15" []
  }
}
