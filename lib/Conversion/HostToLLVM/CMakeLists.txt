set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name HostToLLVM)
add_tile_tablegen_target(TileHostToLLVMPassesIncGen)

add_tile_library(TileHostToLLVM
  EntryABI.cpp
  EntrySignature.cpp
  HostMath.cpp
  HostToLLVM.cpp
  RuntimeCalls.cpp
  RuntimePatterns.cpp
  TensorMaps.cpp
  TotalArithmetic.cpp
  LINK TileDialect TileExpandMath TileToGPU)
