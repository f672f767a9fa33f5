add_tile_tool(simt-launch simt-launch.cpp LINK TileSIMTEmulator)
set_target_properties(simt-launch PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)

# Tests start tile-run through this, so it is built whenever that is.
add_library(TileForkServer MODULE ForkServer.cpp)
target_link_libraries(TileForkServer PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(tile-run TileForkServer)
