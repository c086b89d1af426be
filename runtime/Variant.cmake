set(OBJCREF_OBJC_FLAGS -fobjc-runtime=macosx-10.15 -fno-objc-exceptions
    CACHE INTERNAL "Compiles Objective-C for objcref")
# The runtime points into an image for good, and finds its records only by their sections' bounds.
set(OBJCREF_IMAGE_LINK_FLAGS -Wl,-z,nodelete -Wl,-z,nostart-stop-gc
    CACHE INTERNAL "Links an executable or library that holds Objective-C")

# objcref_add_variant(<target> [SOURCE_DIR <dir>] [OUTPUT_DIR <dir>] [SANITIZERS <name>...]
#                     [COVERAGE] [SWITCH_POINTS] [EXCLUDE_FROM_ALL])
#
# Builds lib<target>.so from runtime/src, or from a copy of it in SOURCE_DIR. A copy made during
# the build must be declared as the output of a custom command. The library goes to OUTPUT_DIR, by
# default lib/objcfuzz, and leaves sanitizer and coverage symbols to the program that loads it.
function(objcref_add_variant target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "COVERAGE;SWITCH_POINTS;EXCLUDE_FROM_ALL"
                        "SOURCE_DIR;OUTPUT_DIR" "SANITIZERS")
  set(runtime_dir ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  if(NOT arg_SOURCE_DIR)
    set(arg_SOURCE_DIR ${runtime_dir}/src)
  endif()
  if(NOT arg_OUTPUT_DIR)
    set(arg_OUTPUT_DIR ${OBJCFUZZ_PRIVATE_DIR})
  endif()

  file(GLOB sources RELATIVE ${runtime_dir}/src CONFIGURE_DEPENDS ${runtime_dir}/src/*.cc)
  set(others nsobject.mm msg_send.S startup.c)
  list(TRANSFORM sources PREPEND ${arg_SOURCE_DIR}/)
  list(TRANSFORM others PREPEND ${arg_SOURCE_DIR}/)
  add_library(${target} SHARED ${sources} ${others})

  # One translation unit compiles fastest, and lets the hot paths inline across files.
  set_source_files_properties(${others} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_source_files_properties(${arg_SOURCE_DIR}/nsobject.mm PROPERTIES COMPILE_OPTIONS
                              "${OBJCREF_OBJC_FLAGS};-Wno-unused-parameter")
  set_target_properties(${target} PROPERTIES
                        UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden
                        LIBRARY_OUTPUT_DIRECTORY ${arg_OUTPUT_DIR}
                        EXCLUDE_FROM_ALL ${arg_EXCLUDE_FROM_ALL})
  target_include_directories(${target} PUBLIC ${runtime_dir}/include)
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic ${OBJCREF_IMAGE_LINK_FLAGS})

  set(flags -fno-strict-aliasing -fno-plt)
  foreach(sanitizer IN LISTS arg_SANITIZERS)
    list(APPEND flags -fsanitize=${sanitizer})
  endforeach()
  if(arg_SANITIZERS)
    list(APPEND flags -fno-sanitize-recover=all -fno-omit-frame-pointer)
  endif()
  # A runtime calls each method through a pointer type of its own choosing.
  list(APPEND flags -fno-sanitize=function,vptr)
  if(arg_COVERAGE)
    list(APPEND flags -fsanitize-coverage=inline-8bit-counters,pc-table)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
  if(arg_SANITIZERS OR arg_COVERAGE OR arg_SWITCH_POINTS)
    target_compile_definitions(${target} PRIVATE OBJCREF_INSTRUMENTED)
  endif()
  if(arg_SWITCH_POINTS)
    target_compile_definitions(${target} PRIVATE OBJCREF_SWITCH_POINTS)
  endif()
endfunction()
