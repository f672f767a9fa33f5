add_tile_library(TileJIT BuildBundle.cpp Devices.cpp Fingerprint.cpp LoadBundle.cpp
  ReferenceRunnable.cpp LINK TileCompilation TileLaunch TileRunner)
