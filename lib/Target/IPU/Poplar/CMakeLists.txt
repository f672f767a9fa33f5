add_tile_library(TilePoplar HostPrinter.cpp Poplar.cpp RuntimeSource.cpp ScalarOps.cpp
  LINK TileCodeGen TileHostTarget)

# The output carries the headers that its host code needs.
target_compile_options(TilePoplar PRIVATE
  --embed-dir=${PROJECT_SOURCE_DIR}/lib/Runtime/IPU -Wno-c23-extensions)
