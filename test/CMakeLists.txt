find_package(GTest REQUIRED)
add_subdirectory(CAPI)
add_subdirectory(Compatibility)
add_subdirectory(Fuzz)
add_subdirectory(Launcher)
add_subdirectory(MockDriver)
add_subdirectory(MockPoplar)
add_subdirectory(unit)

set(TILE_TEST_PYTHON ${PROJECT_SOURCE_DIR}/.venv/bin/python CACHE FILEPATH
  "A Python that has the packages in requirements/test.txt")
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(unit/lit.site.cfg.py.in unit/lit.site.cfg.py @ONLY)

add_custom_target(check-tile
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv --show-unsupported
    ${CMAKE_CURRENT_BINARY_DIR}
  USES_TERMINAL)
