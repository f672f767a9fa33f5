add_tile_unittest(Runtime BFloat16Test.cpp DriverTest.cpp ExecutableTest.cpp
  LastMessageTest.cpp VulkanFailureTest.cpp VulkanTest.cpp
  LINK TileCompiler TileHostTarget TileInitAll)

add_dependencies(RuntimeTests TileMockCuda TileMockHip)
set_source_files_properties(DriverTest.cpp PROPERTIES COMPILE_DEFINITIONS
  "MOCK_CUDA=\"$<TARGET_SONAME_FILE:TileMockCuda>\";MOCK_HIP=\"$<TARGET_SONAME_FILE:TileMockHip>\";INPUTS=\"${CMAKE_CURRENT_SOURCE_DIR}/Inputs\"")
