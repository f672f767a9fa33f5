# What TILE_SANITIZE does; see docs/testing.md.
if(NOT TILE_SANITIZE)
  return()
endif()

function(tile_find_clang_runtime variable name extension)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER}
    --print-file-name=libclang_rt.${name}-${CMAKE_SYSTEM_PROCESSOR}.${extension}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${variable} ${path} PARENT_SCOPE)
endfunction()

# The runtime is shared, because Python has to load it before our extensions.
tile_find_clang_runtime(TILE_SANITIZER_RUNTIME asan so)
cmake_path(GET TILE_SANITIZER_RUNTIME PARENT_PATH runtime_dir)

# With other people's headers spared UBSan's checks, -O1 compiles as fast as -O0.
add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer
  -fsanitize=address,undefined -fno-sanitize-recover=all
  -fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer-ignorelist.txt)
add_link_options(-fsanitize=address,undefined -shared-libsan LINKER:-rpath,${runtime_dir})

# Every tool links this.
add_library(TileSanitizerOptions OBJECT ${PROJECT_SOURCE_DIR}/lib/Support/SanitizerOptions.cpp)
