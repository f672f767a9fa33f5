set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name TileTransforms)
mlir_tablegen(passes.md -gen-pass-doc)
add_tile_tablegen_target(TileTransformsIncGen)
