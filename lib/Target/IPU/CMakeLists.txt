add_subdirectory(ISA)
add_subdirectory(Mapping)
