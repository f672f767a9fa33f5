add_tile_library(TileCAPI Compilation.cpp Registration.cpp LINK TileCompilation)
# MLIR's own C API is only in this file. Its CMake target would bring a second,
# static MLIR.
target_link_libraries(TileCAPI PUBLIC ${LLVM_LIBRARY_DIR}/libMLIRCAPIIR.a)

add_library(TileRuntimeCAPI STATIC Runtime.cpp)
target_link_libraries(TileRuntimeCAPI PUBLIC TileLaunch)

add_tile_library(TileJITCAPI JIT.cpp LINK TileCAPI TileJIT TileRuntimeCAPI)
