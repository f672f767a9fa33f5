add_tile_library(TileHostTarget
  CHeader.cpp
  Executable.cpp
  HostCode.cpp
  HostObject.cpp
  LibraryExports.cpp
  LibraryLinker.cpp
  SharedLibrary.cpp
  LINK TileHostToLLVM TileRuntime TileSupport)

# The compiler carries the archive that it links into libraries.
set(archive ${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/libTileLibraryRuntime.a)
add_library(TileRuntimeArchive STATIC RuntimeArchive.cpp)
add_dependencies(TileRuntimeArchive TileLibraryRuntime)
set_source_files_properties(RuntimeArchive.cpp PROPERTIES OBJECT_DEPENDS ${archive})
target_compile_options(TileRuntimeArchive PRIVATE
  --embed-dir=${CMAKE_ARCHIVE_OUTPUT_DIRECTORY} -Wno-c23-extensions)
target_compile_definitions(TileRuntimeArchive PRIVATE
  TILE_LINK_DRIVER="${LLVM_TOOLS_BINARY_DIR}/clang++")
target_link_libraries(TileHostTarget PRIVATE TileRuntimeArchive)
