find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(objcfuzz_laws STATIC cases.cc laboratory.cc laws.cc races.cc trial.cc)
target_include_directories(objcfuzz_laws PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(objcfuzz_laws PUBLIC objcfuzz_execute)

add_library(objcfuzz_properties_main OBJECT main.cc)
target_link_libraries(objcfuzz_properties_main PUBLIC objcfuzz_laws objcfuzz_cli rapidcheck GTest::gtest)
# The time goes into running scripts, and optimising RapidCheck's templates is slow.
target_compile_options(objcfuzz_properties_main PRIVATE -O0)

# What `objcfuzz check` starts.
add_custom_target(objcfuzz_properties)
foreach(sanitizer plain asan tsan)
  string(REPLACE "-plain" "" program objcfuzz-properties-${sanitizer})
  add_executable(${program} $<TARGET_OBJECTS:objcfuzz_properties_main>)
  target_link_libraries(${program} PRIVATE objcfuzz_laws objcfuzz_cli rapidcheck GTest::gtest)
  objcfuzz_host(${program} ${sanitizer})
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${OBJCFUZZ_PRIVATE_DIR})
  install(TARGETS ${program} DESTINATION lib/objcfuzz)
  add_dependencies(objcfuzz_properties ${program})
endforeach()

if(OBJCFUZZ_TESTS)
  objcfuzz_gtest(laws_test SOURCES tests/laws_test.cc LIBRARIES objcfuzz_laws objcfuzz_test_runtimes)
  add_dependencies(laws_test objcref)
  add_test(NAME properties COMMAND objcfuzz check --seed 1 --cases 50 --out properties-out)
endif()
