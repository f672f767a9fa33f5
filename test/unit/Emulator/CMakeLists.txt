add_subdirectory(Reference)
add_subdirectory(SIMT)
