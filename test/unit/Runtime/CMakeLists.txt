add_tile_unittest(Runtime BFloat16Test.cpp CudaDeviceTest.cpp ExecutableTest.cpp
  LINK TileHostTarget TileInitAll)

add_dependencies(RuntimeTests TileMockCuda)
set_source_files_properties(CudaDeviceTest.cpp PROPERTIES COMPILE_DEFINITIONS
  "MOCK_DRIVER=\"$<TARGET_SONAME_FILE:TileMockCuda>\";INPUTS=\"${CMAKE_CURRENT_SOURCE_DIR}/Inputs\"")
