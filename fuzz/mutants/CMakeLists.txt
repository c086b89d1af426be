# The program behind `./run mutants`. It builds each faulty runtime itself, one object file at a
# time, with the options of the matching objcref variant.
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

foreach(variant objcref objcref-asan objcref-sched objcref-tsan)
  set(options "$<JOIN:$<TARGET_PROPERTY:${variant},COMPILE_OPTIONS>, >")
  set(definitions "$<JOIN:NDEBUG;$<TARGET_PROPERTY:${variant},COMPILE_DEFINITIONS>, -D>")
  file(GENERATE OUTPUT flags/${variant}
       CONTENT "${options} -D${definitions} -I\"${PROJECT_SOURCE_DIR}/runtime/include\"\n"
       CONDITION $<COMPILE_LANGUAGE:CXX>)
endforeach()
list(JOIN OBJCREF_OBJC_FLAGS " " objc_flags)
list(JOIN OBJCREF_IMAGE_LINK_FLAGS " " link_flags)
file(GENERATE OUTPUT flags/objc CONTENT "${objc_flags}\n")
file(GENERATE OUTPUT flags/link CONTENT "${link_flags} -Wl,-Bsymbolic ${CMAKE_SHARED_LINKER_FLAGS}\n")

add_executable(objcfuzz-mutants tool/faults.cc tool/main.cc tool/mechanical.cc tool/plot.cc
               tool/results.cc tool/shell.cc tool/trial.cc tool/workshop.cc)
target_link_libraries(objcfuzz-mutants
                      PRIVATE objcfuzz_cli CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(objcfuzz-mutants PRIVATE -O0)
target_precompile_headers(objcfuzz-mutants PRIVATE ${OBJCFUZZ_COMMON_HEADERS} <fmt/format.h>)
target_compile_definitions(objcfuzz-mutants PRIVATE
  SOURCE_ROOT="${PROJECT_SOURCE_DIR}" WORK_FOLDER="${CMAKE_CURRENT_BINARY_DIR}"
  COMPILER="${CMAKE_CXX_COMPILER}" OBJCFUZZ="$<TARGET_FILE:objcfuzz>")
add_dependencies(objcfuzz-mutants objcfuzz objcfuzz_properties)

if(OBJCFUZZ_TESTS)
  add_test(NAME mutants_apply COMMAND objcfuzz-mutants --apply-only)
  add_test(NAME mutants_are_found COMMAND objcfuzz-mutants --verify --out found-out
           --fuzzers named --builds coverage --seeds 3 --time 60 --jobs 2
           association-null-key-ignored lifetime-sync-does-not-nest weak-load-of-dying
           accessor-mutable-copy-lost category-parked-reversed loading-reentrant
           class-add-refuses-override encoding-no-tail-padding edge-unload-keeps-properties
           thread-set-in-two-sections)
endif()
