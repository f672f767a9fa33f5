# Every TableGen target joins this one, and every library waits for it.
add_custom_target(TileGenerated)

function(add_tile_tablegen_target name)
  add_public_tablegen_target(${name})
  add_dependencies(TileGenerated ${name})
endfunction()

add_library(TilePCH OBJECT ${PROJECT_SOURCE_DIR}/lib/Support/Precompiled.cpp)
target_precompile_headers(TilePCH PRIVATE
  ${PROJECT_SOURCE_DIR}/lib/Support/Precompiled.h)
# Without a timestamp the header is reproducible, which ccache needs.
target_compile_options(TilePCH PRIVATE "SHELL:-Xclang -fno-pch-timestamp")

# Links the shared MLIR and LLVM: their component targets are static, and would
# give a plugin a second copy of MLIR.
function(tile_use_mlir name)
  target_link_libraries(${name} PUBLIC ${ARGN} MLIR LLVM)
  target_precompile_headers(${name} REUSE_FROM TilePCH)
  # Executables would default to -fPIE, which the header was not built with.
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${name} PRIVATE -fPIC)
  add_dependencies(${name} TileGenerated)
endfunction()

# add_tile_library(NAME SOURCE... [LINK LIBRARY...])
function(add_tile_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  tile_use_mlir(${name} ${ARG_LINK})
endfunction()

# add_tile_tool(NAME SOURCE... [LINK LIBRARY...])
function(add_tile_tool name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  tile_use_mlir(${name} ${ARG_LINK})
  if(TILE_SANITIZE)
    target_link_libraries(${name} PRIVATE TileSanitizerOptions)
  endif()
endfunction()

# add_tile_unittest(NAME SOURCE... [LINK LIBRARY...]); lit runs what it finds.
function(add_tile_unittest name)
  add_tile_tool(${name}Tests ${ARGN})
  target_link_libraries(${name}Tests PRIVATE GTest::gtest_main)
  set_target_properties(${name}Tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/unit/bin)
endfunction()
