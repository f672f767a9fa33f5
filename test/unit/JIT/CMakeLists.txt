add_tile_unittest(JIT ThreadsTest.cpp LINK TileJITCAPI)

add_dependencies(JITTests TileMockCuda TileMockHip)
target_compile_definitions(JITTests PRIVATE
  MOCK_CUDA="$<TARGET_SONAME_FILE:TileMockCuda>"
  MOCK_HIP="$<TARGET_SONAME_FILE:TileMockHip>")
