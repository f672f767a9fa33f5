add_tile_library(TileSupport Npy.cpp OutputFiles.cpp Source.cpp Tool.cpp)
