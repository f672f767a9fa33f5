# The package is optional: without Python's headers and nanobind, the rest builds.
if(EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/python AND NOT SKBUILD)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.venv/bin/python CACHE FILEPATH
    "The Python for which to build the package")
endif()
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind 3.1 CONFIG QUIET)
endif()
if(NOT nanobind_FOUND)
  set(level STATUS)
  if(SKBUILD)
    set(level FATAL_ERROR)
  endif()
  message(${level} "The Python package needs Python 3.11 with its headers, and nanobind 3.1")
  return()
endif()

add_compile_options(-fexceptions)
set(package ${PROJECT_BINARY_DIR}/python/mlir_tile)

function(add_tile_extension name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  nanobind_add_module(${name} NOMINSIZE NOSTRIP PROTECT_STACK NB_SUPPRESS_WARNINGS
    NB_DOMAIN mlir_tile ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  # Nothing of ours may meet another LLVM in the process. The build's id is part
  # of the cache's keys.
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--build-id=sha1)
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH_USE_LINK_PATH ON)
  if(SKBUILD)
    install(TARGETS ${name} DESTINATION mlir_tile COMPONENT Python)
  endif()
endfunction()

add_tile_extension(_runtime src/Arrays.cpp src/Calls.cpp src/Dispatcher.cpp src/RuntimeModule.cpp
  LINK TileRuntimeCAPI)
add_tile_extension(_compiler src/CompilerModule.cpp src/Diagnostics.cpp LINK TileJITCAPI)
add_custom_target(TilePython DEPENDS _runtime _compiler)

# Links, so that an edit of the source needs no build.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/mlir_tile mlir_tile/*)
list(REMOVE_ITEM sources __pycache__)
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/mlir_tile/${source} ${package}/${source} SYMBOLIC)
endforeach()
