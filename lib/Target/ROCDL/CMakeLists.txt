set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name ROCDL)
add_tile_tablegen_target(TileROCDLIncGen)

add_tile_library(TileROCDL
  CrossLane.cpp
  KernelsToROCDL.cpp
  Ocml.cpp
  Pipeline.cpp
  Resources.cpp
  ROCDLBackend.cpp
  LINK TileCodeGen TileCommonPipeline TileExpandMath TileKernelsToLLVM
  TileSupport TileTargetInfo)
set_source_files_properties(ROCDLBackend.cpp PROPERTIES
  COMPILE_DEFINITIONS TILE_LLD="${LLVM_TOOLS_BINARY_DIR}/ld.lld")
