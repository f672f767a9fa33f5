add_library(TileMockPoplar SHARED Poplar.cpp)
tile_use_mlir(TileMockPoplar TileIPUSimulator)
target_include_directories(TileMockPoplar PRIVATE .)
set_target_properties(TileMockPoplar PROPERTIES
  OUTPUT_NAME poplar
  DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/mock-poplar)
