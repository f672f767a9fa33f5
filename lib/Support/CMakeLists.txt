add_tile_library(TileSupport
  Literal.cpp Npy.cpp OutputFiles.cpp Source.cpp Tool.cpp)
