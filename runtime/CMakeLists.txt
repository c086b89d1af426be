include(Variant.cmake)

objcref_add_variant(objcref OUTPUT_DIR ${OBJCFUZZ_LIB_DIR})
objcref_add_variant(objcref-asan SANITIZERS address undefined COVERAGE)
objcref_add_variant(objcref-tsan SANITIZERS thread COVERAGE)
objcref_add_variant(objcref-sched SANITIZERS address COVERAGE SWITCH_POINTS)

# Gives each source file a compile command of its own, for editors and clang-tidy.
file(GLOB sources CONFIGURE_DEPENDS src/*.cc)
add_library(objcref-files OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(objcref-files PRIVATE include)

# What a compiled program needs, laid out in the build tree as it is when installed.
add_library(objcref-start OBJECT src/startup.c)
target_include_directories(objcref-start PRIVATE include)
set(start_object ${OBJCFUZZ_LIB_DIR}/objcref-start.o)
add_custom_command(OUTPUT ${start_object}
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:objcref-start> ${start_object}
                   DEPENDS objcref-start $<TARGET_OBJECTS:objcref-start>)
add_custom_target(objcref-start-object ALL DEPENDS ${start_object})
add_dependencies(objcref objcref-start-object)

list(JOIN OBJCREF_OBJC_FLAGS " " objc_flags_text)
list(JOIN OBJCREF_IMAGE_LINK_FLAGS " " image_link_flags_text)
configure_file(objcref.pc.in ${OBJCFUZZ_LIB_DIR}/pkgconfig/objcref.pc @ONLY)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include/objc ${PROJECT_BINARY_DIR}/include/objc
     SYMBOLIC)

install(TARGETS objcref LIBRARY DESTINATION lib)
install(TARGETS objcref-asan objcref-tsan objcref-sched LIBRARY DESTINATION lib/objcfuzz)
install(FILES ${start_object} DESTINATION lib)
install(FILES ${OBJCFUZZ_LIB_DIR}/pkgconfig/objcref.pc DESTINATION lib/pkgconfig)
install(DIRECTORY include/objc DESTINATION include)

if(OBJCFUZZ_TESTS)
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
