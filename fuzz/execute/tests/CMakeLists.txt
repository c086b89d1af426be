foreach(library faulty-runtime faulty-runtime-asan)
  add_library(${library} SHARED faulty_runtime.cc)
  target_link_libraries(${library} PRIVATE objcref ${CMAKE_DL_LIBS})
  target_link_options(${library} PRIVATE LINKER:--no-as-needed)
endforeach()
target_compile_options(faulty-runtime-asan PRIVATE -fsanitize=address)

objcfuzz_gtest(execute_test
  SOURCES cause_test.cc executor_test.cc failure_test.cc triage_test.cc
  LIBRARIES objcfuzz_execute)
target_compile_definitions(execute_test PRIVATE FAULTY_RUNTIME="$<TARGET_FILE:faulty-runtime>")
add_dependencies(execute_test faulty-runtime)

foreach(family objcref gcc libobjc2 objfw)
  add_test(NAME findings.${family} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/findings_test.sh
           $<TARGET_FILE:objcfuzz> ${PROJECT_SOURCE_DIR}/corpus/findings ${family})
  set_tests_properties(findings.${family} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
