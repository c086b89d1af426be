# Each file in families/ adds the runtime family of that name.
file(GLOB family_sources CONFIGURE_DEPENDS families/*.cc)
list(TRANSFORM family_sources REPLACE "^.*/(.*)\\.cc$" "X(\\1)" OUTPUT_VARIABLE family_entries)
list(JOIN family_entries " " family_entries)
file(CONFIGURE OUTPUT family_list.h CONTENT "#define OBJCFUZZ_FAMILIES(X) ${family_entries}\n")

add_library(objcfuzz_subject STATIC
  adapter.cc library.cc subject.cc ${family_sources}
  records/apple_image.cc records/arena.cc records/gnustep_image.cc records/module_image.cc)
target_include_directories(objcfuzz_subject PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(objcfuzz_subject PUBLIC objcfuzz_base ${CMAKE_DL_LIBS})

if(OBJCFUZZ_TESTS)
  add_subdirectory(tests)
endif()
