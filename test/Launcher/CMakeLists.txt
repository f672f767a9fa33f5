add_tile_tool(simt-launch simt-launch.cpp LINK TileSIMTEmulator)
set_target_properties(simt-launch PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
