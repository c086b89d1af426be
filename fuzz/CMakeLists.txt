# The harness is compiled once, with neither sanitizers nor coverage: both come from the subject.
add_library(objcfuzz_base INTERFACE)
target_include_directories(objcfuzz_base INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

# With Spectre mitigations on, as in most clouds, a jump with several targets is never predicted.
add_compile_options(-fno-jump-tables)

add_subdirectory(script)
add_subdirectory(oracle)
add_subdirectory(subject)
add_subdirectory(check)
add_subdirectory(execute)
add_subdirectory(targets)
if(NOT OBJCFUZZ_ENGINE)
  add_subdirectory(export)
  add_subdirectory(cli)
  add_subdirectory(mutants)
endif()
if(OBJCFUZZ_TESTS)
  add_subdirectory(check/concurrent/tests)
endif()

target_precompile_headers(objcfuzz_script PRIVATE ${OBJCFUZZ_COMMON_HEADERS})
foreach(library oracle subject check execute session)
  target_precompile_headers(objcfuzz_${library} REUSE_FROM objcfuzz_script)
endforeach()
