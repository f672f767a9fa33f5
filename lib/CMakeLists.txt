add_subdirectory(Analysis)
add_subdirectory(CAPI)
add_subdirectory(Conversion)
add_subdirectory(Dialect/IPU)
add_subdirectory(Dialect/Tile/IR)
add_subdirectory(Dialect/Tile/Transforms)
add_subdirectory(Dialect/Triton)
add_subdirectory(Emulator)
add_subdirectory(JIT)
add_subdirectory(Launch)
add_subdirectory(Runner)
add_subdirectory(Runtime)
add_subdirectory(Support)
add_subdirectory(Target)

add_tile_library(TileInitAll InitAll.cpp
  LINK TileAIR TileCommonPipeline TileHostToLLVM TileIPU TileLinalgToTile TileNVVM TileROCDL
  TileSPIRV)

add_tile_library(TileCompilation Compilation.cpp
  LINK TileCompiler TileHostTarget TileInitAll TilePoplar)
configure_file(Version.h.in Version.h)

add_library(TilePlugin MODULE Plugin.cpp)
tile_use_mlir(TilePlugin)
target_link_libraries(TilePlugin PRIVATE TileInitAll)
set_target_properties(TilePlugin PROPERTIES PREFIX "" DEFINE_SYMBOL "")
