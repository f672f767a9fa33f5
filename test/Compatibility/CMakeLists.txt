add_executable(frozen-client Inputs/v1/api-client.c)
target_link_libraries(frozen-client PRIVATE TileJITCAPI)
set_target_properties(frozen-client PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
