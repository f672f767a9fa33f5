add_executable(capi-client capi-client.c)
target_link_libraries(capi-client PRIVATE TileCAPI)
set_target_properties(capi-client PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
