# The C text in prelude/, and that of the probes, becomes string constants.
file(GLOB prelude_files CONFIGURE_DEPENDS prelude/*.txt ../check/probes/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${prelude_files})
set(prelude_entries "")
foreach(path IN LISTS prelude_files)
  cmake_path(GET path FILENAME name)
  string(REPLACE ".txt" "" name ${name})
  file(READ ${path} text)
  string(APPEND prelude_entries "{\"${name}\", R\"prelude(${text})prelude\"},\n")
endforeach()
file(CONFIGURE OUTPUT prelude_files.inc CONTENT "@prelude_entries@" @ONLY)

add_library(objcfuzz_export STATIC
  calls.cc code.cc definitions.cc dialect.cc encodings.cc export.cc methods.cc names.cc prelude.cc
  probes.cc questions.cc race.cc recording.cc statements.cc)
target_include_directories(objcfuzz_export PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(objcfuzz_export PUBLIC objcfuzz_execute)
# It joins a few strings, which takes less time than optimising it would.
target_compile_options(objcfuzz_export PRIVATE -O0)
target_precompile_headers(objcfuzz_export PRIVATE ${OBJCFUZZ_COMMON_HEADERS})

if(OBJCFUZZ_TESTS)
  add_subdirectory(tests)
endif()
