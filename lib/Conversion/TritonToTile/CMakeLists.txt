set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name TritonToTile)
mlir_tablegen(passes.md -gen-pass-doc)
add_tile_tablegen_target(TileTritonToTileIncGen)

add_tile_library(TileTritonToTile
  Buffers.cpp
  Functions.cpp
  MathFunctions.cpp
  Raise/Blocks.cpp
  Raise/Forms.cpp
  Raise/Influence.cpp
  Raise/Intervals.cpp
  Raise/Masks.cpp
  Raise/Polynomial.cpp
  Raise/RaiseAccesses.cpp
  Raise/Symbols.cpp
  TileBuilder.cpp
  TranslateCombiners.cpp
  TranslateMemory.cpp
  TranslateShapes.cpp
  Translator.cpp
  TritonToTile.cpp
  LINK TileTransforms TileTritonDialect)
