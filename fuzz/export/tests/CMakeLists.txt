add_library(objcref-with-faults SHARED with_faults.c)
target_link_libraries(objcref-with-faults PRIVATE objcref ${CMAKE_DL_LIBS})
target_link_options(objcref-with-faults PRIVATE LINKER:--no-as-needed)

# Each function test_NAME of the script is a test.
set(script ${CMAKE_CURRENT_SOURCE_DIR}/export_test.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(STRINGS ${script} names REGEX "^test_[a-z0-9_]+\\(\\)")
list(TRANSFORM names REPLACE "^test_([a-z0-9_]+).*" "\\1")
foreach(name IN LISTS names)
  add_test(NAME export.${name} COMMAND bash ${PROJECT_SOURCE_DIR}/fuzz/cli/tests/run_test.sh
           ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR} ${script} ${name})
  set_tests_properties(export.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 180 ENVIRONMENT
    "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER};WITH_FAULTS=$<TARGET_FILE:objcref-with-faults>")
endforeach()
