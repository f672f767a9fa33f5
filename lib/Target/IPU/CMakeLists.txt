add_subdirectory(ISA)
