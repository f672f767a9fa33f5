cmake_minimum_required(VERSION 3.25)
project(polyc LANGUAGES C CXX)

set(TILE_GIT_URL "" CACHE STRING "Fetch mlir-tile from here instead of finding it")
set(TILE_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")
if(TILE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Tile GIT_REPOSITORY ${TILE_GIT_URL} GIT_TAG ${TILE_GIT_TAG})
  FetchContent_MakeAvailable(Tile)
  # Builds only what polyc links.
  set_property(DIRECTORY ${tile_SOURCE_DIR} PROPERTY EXCLUDE_FROM_ALL ON)
else()
  find_package(Tile 0.1 REQUIRED CONFIG)
endif()

# Tile has chosen an MLIR; this brings its TableGen rules.
find_package(MLIR REQUIRED CONFIG)
list(APPEND CMAKE_MODULE_PATH ${LLVM_CMAKE_DIR} ${MLIR_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include_directories(SYSTEM ${MLIR_INCLUDE_DIRS} ${PROJECT_BINARY_DIR})

set(LLVM_TARGET_DEFINITIONS Poly.td)
mlir_tablegen(PolyDialect.h.inc -gen-dialect-decls)
mlir_tablegen(PolyDialect.cpp.inc -gen-dialect-defs)
mlir_tablegen(PolyOps.h.inc -gen-op-decls)
mlir_tablegen(PolyOps.cpp.inc -gen-op-defs)
add_public_tablegen_target(PolyIncGen)

add_executable(polyc Poly.cpp polyc.cpp)
add_dependencies(polyc PolyIncGen)
target_link_libraries(polyc PRIVATE Tile::Compilation)
