set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name IPUMapping)
add_tile_tablegen_target(TileIPUMappingIncGen)

add_tile_library(TileIPUMapping FindFootprint.cpp Mapping.cpp MovableWindows.cpp
  LINK TileToGPU)
