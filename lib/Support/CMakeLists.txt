add_tile_library(TileSupport OutputFiles.cpp Source.cpp)
