# The tests compile once, as one unit, and run on three builds of the runtime.
set(sources fixture.mm accessor_strategy_test.mm associations_test.mm classes_test.mm
            encodings_test.mm lifetime_test.mm threads_test.mm)
add_library(objcref-tests OBJECT ${sources})
set_target_properties(objcref-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Gives each file a compile command of its own, for editors and clang-tidy.
add_library(objcref-test-files OBJECT EXCLUDE_FROM_ALL ${sources})
foreach(target objcref-tests objcref-test-files)
  target_include_directories(${target} PRIVATE ../include)
  target_compile_options(${target} PRIVATE -xobjective-c++ -O0 ${OBJCREF_OBJC_FLAGS}
                         -Wno-unused-parameter -Wno-missing-selector-name)
  target_compile_definitions(${target} PRIVATE OBJCREF_CLANG="${CMAKE_C_COMPILER}"
                             OBJCREF_OBJC_FLAGS="${objc_flags_text}")
  target_link_libraries(${target} PRIVATE GTest::gmock)
endforeach()

function(objcref_test_variant variant)
  objcfuzz_gtest(${variant}-test
                 SOURCES $<TARGET_OBJECTS:objcref-tests> $<TARGET_OBJECTS:objcref-start>
                 LIBRARIES ${variant})
  target_link_options(${variant}-test PRIVATE ${ARGN})
endfunction()
objcref_test_variant(objcref)
objcref_test_variant(objcref-asan -fsanitize=address,undefined)
objcref_test_variant(objcref-tsan -fsanitize=thread)

function(objcref_program_test name)
  add_test(NAME objcref-${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_program.sh ${CMAKE_C_COMPILER}
                   ${OBJCFUZZ_LIB_DIR}/pkgconfig ${ARGN})
endfunction()
foreach(example associations class_graph loading properties)
  objcref_program_test(example-${example} ../examples/${example}.m)
endforeach()
objcref_program_test(arc-ivars arc_ivars.m)
objcref_program_test(images images/program.m images/library.m images/plugin.m)
