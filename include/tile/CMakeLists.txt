add_subdirectory(Dialect/Tile/IR)
