# The harness is compiled once, with neither sanitizers nor coverage: both come from the subject.
add_library(objcfuzz_base INTERFACE)
target_include_directories(objcfuzz_base INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

add_subdirectory(script)
add_subdirectory(oracle)
add_subdirectory(subject)
add_subdirectory(check)
add_subdirectory(execute)
add_subdirectory(targets)
add_subdirectory(cli)
if(OBJCFUZZ_TESTS)
  add_subdirectory(check/concurrent/tests)
endif()
