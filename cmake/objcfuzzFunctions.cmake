# objcfuzz_add_tests(<shared library target>
#                    [SANITIZER address|thread|none] [TIME <seconds>] [CASES <count>]
#                    [TARGETS <fuzz target>...] [SCRIPTS <file or folder>...]
#                    [KNOWN <file>] [FAMILY <name>] [STRICT])
#
# Builds the library with the sanitizer (address by default) and with coverage, and adds the tests
# <library>.fuzz, <library>.properties and, with SCRIPTS, <library>.replay. Their output goes to
# objcfuzz-out/<library> in the current build folder.
function(objcfuzz_add_tests library)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STRICT" "SANITIZER;TIME;CASES;KNOWN;FAMILY"
                        "TARGETS;SCRIPTS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "objcfuzz_add_tests: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  get_target_property(type ${library} TYPE)
  if(NOT type MATCHES "^(SHARED|MODULE)_LIBRARY$")
    message(FATAL_ERROR "objcfuzz_add_tests: ${library} must be a shared library")
  endif()
  _objcfuzz_instrument(${library} "${arg_SANITIZER}")

  set(common --runtime $<TARGET_FILE:${library}>)
  if(arg_FAMILY)
    list(APPEND common --family ${arg_FAMILY})
  endif()
  if(arg_STRICT)
    list(APPEND common --strict)
  endif()
  if(arg_KNOWN)
    cmake_path(ABSOLUTE_PATH arg_KNOWN)
    list(APPEND common --known ${arg_KNOWN})
  endif()
  set(out ${CMAKE_CURRENT_BINARY_DIR}/objcfuzz-out/${library})

  add_test(NAME ${library}.fuzz
           COMMAND objcfuzz::objcfuzz fuzz ${arg_TARGETS} ${common} --out ${out}
                   "$<$<BOOL:${arg_TIME}>:--time;${arg_TIME}>"
           COMMAND_EXPAND_LISTS)
  add_test(NAME ${library}.properties
           COMMAND objcfuzz::objcfuzz check ${common} --seed 1 --out ${out}-properties
                   "$<$<BOOL:${arg_CASES}>:--cases;${arg_CASES}>"
           COMMAND_EXPAND_LISTS)
  if(arg_SCRIPTS)
    add_test(NAME ${library}.replay COMMAND objcfuzz::objcfuzz replay ${arg_SCRIPTS} ${common}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
endfunction()

function(_objcfuzz_instrument library sanitizer)
  if(sanitizer STREQUAL "none")
    return()
  elseif(sanitizer STREQUAL "thread")
    # Threads would race on the coverage counters.
    set(flags -fsanitize=thread)
  elseif(sanitizer MATCHES "^(address)?$")
    set(sanitizer address)
    set(flags -fsanitize=address,fuzzer-no-link)
  else()
    message(FATAL_ERROR "objcfuzz_add_tests: SANITIZER is address, thread or none, not ${sanitizer}")
  endif()
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX|OBJC|OBJCXX)$")
  foreach(language IN LISTS languages)
    if(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
      message(FATAL_ERROR "objcfuzz_add_tests: a sanitizer needs clang as the ${language} compiler; "
                          "switch to it, or pass SANITIZER none")
    endif()
  endforeach()
  target_compile_options(${library} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX,OBJC,OBJCXX>:${flags};-g;-fno-omit-frame-pointer>")
  # The program that loads the library brings the sanitizer: a worker, or one of the project's own.
  target_link_options(${library} PRIVATE LINKER:-z,undefs INTERFACE -fsanitize=${sanitizer})
endfunction()
