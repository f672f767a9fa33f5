add_subdirectory(IPU)
add_subdirectory(Reference)
add_subdirectory(SIMT)
