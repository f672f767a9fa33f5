add_tile_library(TileTargetInfo TargetInfo.cpp)

add_tile_library(TileCommonPipeline CommonPipeline.cpp LINK TileDialect)

add_subdirectory(NVVM)
