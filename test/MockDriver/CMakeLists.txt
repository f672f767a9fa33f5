# Each is in a folder of its own, so that only LD_LIBRARY_PATH finds it.
function(add_mock_driver name folder file version)
  add_library(${name} SHARED Kernels.cpp Machine.cpp Streams.cpp ${ARGN})
  tile_use_mlir(${name} TileSIMTEmulator TileTargetInfo)
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
  set_target_properties(${name} PROPERTIES
    OUTPUT_NAME ${file}
    SOVERSION ${version}
    DEFINE_SYMBOL ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/${folder})
endfunction()

add_mock_driver(TileMockCuda mock-cuda cuda 1 CudaContexts.cpp CudaLibraries.cpp
  CudaTensorMaps.cpp)
add_mock_driver(TileMockHip mock-hip amdhip64 7 Hip.cpp)
target_compile_definitions(TileMockHip PRIVATE TILE_MOCK_HIP)

add_library(TileMockMetal SHARED Metal.cpp)
tile_use_mlir(TileMockMetal TileSIMTEmulator TileTargetInfo)
set_target_properties(TileMockMetal PROPERTIES
  OUTPUT_NAME metal
  DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/mock-metal)
