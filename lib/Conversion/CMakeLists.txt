add_subdirectory(ExpandMath)
add_subdirectory(HostToLLVM)
add_subdirectory(KernelsToLLVM)
add_subdirectory(TileToGPU)
