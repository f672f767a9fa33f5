# Defaults that must be in place before project() picks a compiler.

find_program(TILE_LLVM_CONFIG NAMES llvm-config-22)
if(TILE_LLVM_CONFIG)
  execute_process(COMMAND ${TILE_LLVM_CONFIG} --prefix
    OUTPUT_VARIABLE TILE_LLVM_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE)
  # scikit-build sets CXX to the compiler that built Python.
  if(NOT DEFINED CMAKE_CXX_COMPILER AND (SKBUILD OR NOT DEFINED ENV{CXX}))
    set(CMAKE_C_COMPILER ${TILE_LLVM_PREFIX}/bin/clang CACHE FILEPATH "")
    set(CMAKE_CXX_COMPILER ${TILE_LLVM_PREFIX}/bin/clang++ CACHE FILEPATH "")
  endif()
endif()

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "")
endif()
