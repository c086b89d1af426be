add_library(objcfuzz_execute STATIC
  batch.cc cause.cc channel.cc child.cc coverage.cc elf_file.cc executor.cc explain.cc failure.cc ingredients.cc
  outcome.cc posix.cc triage.cc watchdog.cc)
target_link_libraries(objcfuzz_execute PUBLIC
  objcfuzz_base objcfuzz_check objcfuzz_subject objcfuzz_oracle objcfuzz_script)

add_library(objcfuzz_sanitizer_defaults OBJECT sanitizer_defaults.cc)

# Only these are exported, or the harness's copies of templates would replace the runtime's.
function(objcfuzz_export_sanitizer_interface target)
  foreach(prefix sanitizer sancov tsan)
    target_link_options(${target} PRIVATE "LINKER:--export-dynamic-symbol=__${prefix}_*")
  endforeach()
endfunction()

# objcfuzz_host(<executable> plain|asan|tsan)
# Lets a program load a runtime that was built with coverage and that sanitizer. The plain one has
# UBSan's small library, for the coverage symbols and for the stack of a crash.
function(objcfuzz_host target sanitizer)
  set(flag_plain undefined)
  set(flag_asan address,undefined)
  set(flag_tsan thread,undefined)
  target_link_libraries(${target} PRIVATE objcfuzz_sanitizer_defaults objcfuzz_execute)
  target_link_options(${target} PRIVATE -fsanitize=${flag_${sanitizer}})
  objcfuzz_export_sanitizer_interface(${target})
endfunction()

if(OBJCFUZZ_TESTS)
  add_subdirectory(tests)
endif()
