# The targets that other projects use, and the package that holds them.

# Appends `target` and those of our libraries that it links to the list `result`.
function(tile_collect_libraries result target)
  if(NOT target MATCHES "^Tile" OR target IN_LIST ${result})
    return()
  endif()
  list(APPEND ${result} ${target})
  get_target_property(links ${target} LINK_LIBRARIES)
  foreach(link IN LISTS links)
    tile_collect_libraries(${result} ${link})
  endforeach()
  return(PROPAGATE ${result})
endfunction()

set(libraries)
tile_collect_libraries(libraries TileJITCAPI)
set(programs TilePlugin tile-compile tile-lsp-server tile-opt tile-run)

# A fetched copy has the same names as an installed one.
foreach(target IN LISTS libraries programs)
  string(REGEX REPLACE "^Tile" "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(target MATCHES "^tile-")
    add_executable(Tile::${name} ALIAS ${target})
  else()
    add_library(Tile::${name} ALIAS ${target})
  endif()
endforeach()

# Every public library links this one.
target_compile_features(TileDialect INTERFACE cxx_std_20)
target_include_directories(TileDialect INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(TileDialect SYSTEM INTERFACE
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})

if(NOT TILE_INSTALL)
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set_target_properties(${programs} PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
install(TARGETS ${libraries} ${programs} EXPORT TileTargets
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE
  FILES_MATCHING PATTERN *.h PATTERN *.h.inc PATTERN *.td
  PATTERN CMakeFiles EXCLUDE)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE README.md TYPE DOC)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Tile)
set(staged ${PROJECT_BINARY_DIR}/cmake)
install(EXPORT TileTargets NAMESPACE Tile:: DESTINATION ${package})
configure_package_config_file(cmake/TileConfig.cmake.in
  ${staged}/TileConfig.cmake
  INSTALL_DESTINATION ${package} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(${staged}/TileConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES ${staged}/TileConfig.cmake ${staged}/TileConfigVersion.cmake
  DESTINATION ${package})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The mlir-tile project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Tile compiler for GPUs and the IPU")
  set(CPACK_PACKAGE_DESCRIPTION "The tools, the plugin for mlir-opt, and the \
libraries and headers for other MLIR compilers.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # tile-compile runs the first two; projects that link us need the rest.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, lld-22, libmlir-22-dev, \
llvm-22-dev, mlir-22-tools, libspirv-cross-c-shared-dev, libzstd-dev, zlib1g-dev")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libvulkan1, rocm-device-libs")
  include(CPack)
endif()
