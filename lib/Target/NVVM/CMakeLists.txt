set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name NVVM)
add_tile_tablegen_target(TileNVVMIncGen)

add_tile_library(TileNVVM
  KernelsToNVVM.cpp
  MatrixPatterns.cpp
  NVVMBackend.cpp
  PTXDialect.cpp
  Pipeline.cpp
  Toolkit.cpp
  LINK TileCodeGen TileCommonPipeline TileExpandMath TileKernelsToLLVM
  TileSupport TileTargetInfo)
