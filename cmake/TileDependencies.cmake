# Finds LLVM and MLIR 22, and describes how our code compiles against them.

# libMLIR is built with clang. Under g++, trait identities differ from its own,
# so hasTrait<>() silently turns false.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "mlir-tile must be built with clang, as libMLIR is; "
    "found ${CMAKE_CXX_COMPILER_ID}. Pass -DCMAKE_CXX_COMPILER=clang++-22.")
endif()

find_package(LLVM 22.1 REQUIRED CONFIG HINTS ${TILE_LLVM_PREFIX}/lib/cmake/llvm)
find_package(MLIR REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/mlir)
list(APPEND CMAKE_MODULE_PATH ${LLVM_CMAKE_DIR} ${MLIR_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)

add_compile_options(-Wall -Wextra -Wno-unused-parameter
  -Wno-missing-field-initializers $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
add_link_options(-fuse-ld=lld)
if(TILE_ENABLE_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()
# Assertions name their file, and what is installed should not name our trees.
# Behind a compiler cache these flags would keep checkouts from sharing it.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
    -ffile-prefix-map=${PROJECT_BINARY_DIR}/=)
endif()

# TableGen reads the directory's include path too.
include_directories(${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib)
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/include
  ${PROJECT_BINARY_DIR}/lib ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
