add_tile_library(TileSupport
  Literal.cpp LLVMTargets.cpp Npy.cpp OutputFiles.cpp Source.cpp SourceChecks.cpp Tool.cpp)
