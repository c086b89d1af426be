add_custom_command(OUTPUT declarations.o
  COMMAND ${CMAKE_CXX_COMPILER} -fobjc-runtime=macosx-10.15 -fno-objc-exceptions -fno-exceptions
          -fPIC -c ${CMAKE_CURRENT_SOURCE_DIR}/declarations.mm -o declarations.o
  DEPENDS declarations.mm)

# Tells a test where each family's library is.
add_library(objcfuzz_test_runtimes INTERFACE)
target_compile_definitions(objcfuzz_test_runtimes INTERFACE
  OBJCFUZZ_OBJCREF="$<$<TARGET_EXISTS:objcref>:$<TARGET_FILE:objcref>>")

objcfuzz_gtest(subject_test
  SOURCES apple_image_test.cc contract_test.cc ${CMAKE_CURRENT_BINARY_DIR}/declarations.o
  LIBRARIES objcfuzz_subject objcfuzz_test_runtimes)
if(TARGET objcref)
  add_dependencies(subject_test objcref)
endif()
