add_subdirectory(HostToLLVM)
add_subdirectory(TileToGPU)
