objcfuzz_gtest(cli_test SOURCES text_test.cc LIBRARIES objcfuzz_cli)

# Each function test_NAME of these scripts is a test.
file(GLOB scripts CONFIGURE_DEPENDS *_test.sh)
foreach(script IN LISTS scripts)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(STRINGS ${script} names REGEX "^test_[a-z0-9_]+\\(\\)")
  list(TRANSFORM names REPLACE "^test_([a-z0-9_]+).*" "\\1")
  foreach(name IN LISTS names)
    add_test(NAME cli.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh
             ${PROJECT_BINARY_DIR} $<TARGET_FILE_DIR:faulty-runtime> ${script} ${name})
    set_tests_properties(cli.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 180)
  endforeach()
endforeach()
