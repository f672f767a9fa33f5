cmake_minimum_required(VERSION 3.25)

include(cmake/TileToolchain.cmake)
project(mlir-tile VERSION 0.1.0 LANGUAGES C CXX)

option(TILE_INCLUDE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TILE_ENABLE_ASSERTIONS "Keep assertions in optimised builds" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/TileDependencies.cmake)
include(cmake/AddTile.cmake)

add_subdirectory(include/tile)
add_subdirectory(lib)
add_subdirectory(tools)
if(TILE_INCLUDE_TESTS)
  add_subdirectory(test)
endif()
