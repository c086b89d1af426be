objcfuzz_gtest(script_test SOURCES forms_test.cc moves_test.cc LIBRARIES objcfuzz_script)
target_compile_definitions(script_test PRIVATE
  OBJCFUZZ_VERSIONS="${CMAKE_CURRENT_SOURCE_DIR}")

list(TRANSFORM form_sources PREPEND ../)
objcfuzz_bytes_fuzzer(script_forms_fuzzer SOURCES forms_fuzzer.cc ${form_sources}
  SEEDS ${PROJECT_SOURCE_DIR}/corpus)
target_link_libraries(script_forms_fuzzer PRIVATE objcfuzz_script)
