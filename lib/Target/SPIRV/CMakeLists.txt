set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name SPIRV)
add_tile_tablegen_target(TileSPIRVIncGen)

add_tile_library(TileSPIRV
  ControlFlow.cpp
  Cooperation.cpp
  ExpandArithmetic.cpp
  ExpandFloats.cpp
  ExpandIntegers.cpp
  KernelsToSPIRV.cpp
  Lavapipe.cpp
  Memory.cpp
  Parameters.cpp
  ScalarBuilder.cpp
  Scalarize.cpp
  SPIRVBackend.cpp
  Values.cpp
  LINK TileCommonPipeline TileExpandMath TileTargetInfo)
