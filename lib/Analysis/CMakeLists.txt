add_tile_library(TileLayout Layout.cpp)
