set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name AIR)
add_tile_tablegen_target(TileAIRIncGen)

add_tile_library(TileAIR
  AIRBackend.cpp
  KernelsToAIR.cpp
  Patterns.cpp
  Signature.cpp

  Launch/LaunchCode.cpp
  Launch/Scalars.cpp

  Module/Arithmetic.cpp
  Module/Atomics.cpp
  Module/Intrinsics.cpp
  Module/Legalize.cpp
  Module/Matrices.cpp
  Module/Metadata.cpp
  Module/Printer.cpp
  Module/Verifier.cpp

  LINK TileCodeGen TileCommonPipeline TileExpandMath TileHostToLLVM
  TileKernelsToLLVM TileTargetInfo)
