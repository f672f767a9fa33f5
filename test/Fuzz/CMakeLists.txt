add_tile_tool(fuzz-reader
  AssemblyReaders.cpp
  DataReaders.cpp
  fuzz-reader.cpp
  Mutator.cpp
  ProgramReaders.cpp
  LINK TileIPUDialect TileIPUSimulator TileRuntime TileSupport TileTritonToTile)
set_target_properties(fuzz-reader PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
if(NOT TILE_SANITIZE)
  return()
endif()

tile_find_clang_runtime(libfuzzer fuzzer_no_main a)
target_link_libraries(fuzz-reader PRIVATE ${libfuzzer})
target_compile_definitions(fuzz-reader PRIVATE TILE_HAS_LIBFUZZER)

# Counters slow code down, so only the readers have them.
function(guide_fuzzers library)
  get_target_property(folder ${library} SOURCE_DIR)
  set(sources ${ARGN})
  if(NOT sources)
    get_target_property(sources ${library} SOURCES)
  endif()
  list(TRANSFORM sources PREPEND ${folder}/)
  set_property(SOURCE ${sources} TARGET_DIRECTORY ${library} APPEND PROPERTY
    COMPILE_OPTIONS -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
endfunction()

guide_fuzzers(fuzz-reader DataReaders.cpp)
guide_fuzzers(TileDialect)
guide_fuzzers(TileIPUDialect IR/Instruction.cpp)
guide_fuzzers(TileIPUISA)
guide_fuzzers(TileIPUSimulator Assembler.cpp Decode.cpp Syntax.cpp)
guide_fuzzers(TileSIMTEmulator NVVM/InlinePTX.cpp NVVM/PTXParser.cpp
  NVVM/PTXRegisters.cpp NVVM/ScalarPTX.cpp NVVM/UnitPTX.cpp)
guide_fuzzers(TileSupport Literal.cpp Npy.cpp Source.cpp SourceChecks.cpp)
guide_fuzzers(TileTransforms Params.cpp)
guide_fuzzers(TileTritonDialect)
guide_fuzzers(TileTritonToTile)
