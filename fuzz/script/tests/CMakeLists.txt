objcfuzz_gtest(script_test SOURCES forms_test.cc moves_test.cc LIBRARIES objcfuzz_script)
target_compile_definitions(script_test PRIVATE
  OBJCFUZZ_VERSION_1="${CMAKE_CURRENT_SOURCE_DIR}/version_1.txt")

list(TRANSFORM form_sources PREPEND ../)
objcfuzz_bytes_fuzzer(script_forms_fuzzer SOURCES forms_fuzzer.cc ${form_sources}
  SEEDS ${PROJECT_SOURCE_DIR}/corpus)
target_link_libraries(script_forms_fuzzer PRIVATE objcfuzz_script)
