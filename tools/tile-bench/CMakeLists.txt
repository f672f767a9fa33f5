add_tile_tool(time-compile time-compile.cpp LINK TileCompiler TileInitAll)
set_target_properties(time-compile PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)

set(TILE_BENCH_PYTHON ${PROJECT_SOURCE_DIR}/.venv/bin/python CACHE FILEPATH
  "A Python that has the packages in requirements/bench.txt")
configure_file(tile-bench.in ${PROJECT_BINARY_DIR}/bin/tile-bench @ONLY)

add_library(TileIdleDriver SHARED idle-driver/Defaults.cpp idle-driver/IdleDriver.cpp)
set_target_properties(TileIdleDriver PROPERTIES
  OUTPUT_NAME cuda
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/idle-driver)
