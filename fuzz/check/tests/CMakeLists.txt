objcfuzz_gtest(check_test SOURCES check_test.cc LIBRARIES objcfuzz_check objcfuzz_test_runtimes)
target_compile_definitions(check_test PRIVATE OBJCFUZZ_CORPUS="${PROJECT_SOURCE_DIR}/corpus")
add_dependencies(check_test objcref)

# The parser is in the library, which has the same instrumentation.
objcfuzz_bytes_fuzzer(encoding_fuzzer SOURCES encoding_fuzzer.cc
  DICTIONARY ${CMAKE_CURRENT_SOURCE_DIR}/encoding.dict)
target_link_libraries(encoding_fuzzer PRIVATE objcref-asan)
