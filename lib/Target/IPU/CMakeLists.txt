add_subdirectory(ISA)
add_subdirectory(Mapping)
add_subdirectory(Poplar)
