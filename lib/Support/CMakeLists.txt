add_tile_library(TileSupport
  Literal.cpp Npy.cpp OutputFiles.cpp Source.cpp SourceChecks.cpp Tool.cpp)
