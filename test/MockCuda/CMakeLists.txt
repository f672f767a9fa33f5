# In a folder of its own, so that only LD_LIBRARY_PATH finds it.
add_library(TileMockCuda SHARED Contexts.cpp Kernels.cpp Streams.cpp)
tile_use_mlir(TileMockCuda TileSIMTEmulator TileTargetInfo)
target_link_options(TileMockCuda PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(TileMockCuda PROPERTIES
  OUTPUT_NAME cuda
  SOVERSION 1
  DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/mock-cuda)
