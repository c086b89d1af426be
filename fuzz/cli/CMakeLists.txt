find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# Each *_command.cc is one command of command_table.cc.
file(GLOB command_sources CONFIGURE_DEPENDS *_command.cc)
add_library(objcfuzz_cli STATIC
  ${command_sources} arguments.cc campaign.cc command_table.cc engine.cc files.cc fleet.cc inputs.cc
  known.cc leak_search.cc ledger.cc output_folder.cc process.cc report.cc report_html.cc
  report_json.cc report_junit.cc report_markdown.cc runtime.cc strings.cc symbolizer.cc terminal.cc
  triage_queue.cc worker.cc)
target_compile_definitions(objcfuzz_cli PUBLIC OBJCFUZZ_VERSION="${PROJECT_VERSION}")
target_link_libraries(objcfuzz_cli
  PUBLIC objcfuzz_execute objcfuzz_export fmt::fmt
  PRIVATE Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
# The supervisor mostly waits, so only the loops over counters and bytes repay optimising.
target_compile_options(objcfuzz_cli PRIVATE -O0)
target_precompile_headers(objcfuzz_cli PRIVATE ${OBJCFUZZ_COMMON_HEADERS} <fmt/format.h>)
set_source_files_properties(fleet.cc strings.cc PROPERTIES COMPILE_OPTIONS -O2
                            SKIP_PRECOMPILE_HEADERS ON)

add_executable(objcfuzz main.cc)
target_link_libraries(objcfuzz PRIVATE objcfuzz_cli)
set_target_properties(objcfuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${OBJCFUZZ_BIN_DIR})
add_dependencies(objcfuzz objcfuzz_workers)

set(share_dir ${PROJECT_BINARY_DIR}/share)
set(manual_page ${share_dir}/man/man1/objcfuzz.1)
set(completion ${share_dir}/bash-completion/completions/objcfuzz)
file(MAKE_DIRECTORY ${share_dir}/objcfuzz ${share_dir}/man/man1
     ${share_dir}/bash-completion/completions)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus ${share_dir}/objcfuzz/corpus SYMBOLIC)
add_custom_command(OUTPUT ${manual_page} ${completion} DEPENDS objcfuzz VERBATIM
  COMMAND objcfuzz help man > ${manual_page}
  COMMAND objcfuzz help bash > ${completion})
add_custom_target(objcfuzz_manual ALL DEPENDS ${manual_page} ${completion})

# Not GNUInstallDirs: the programs find their parts by these relative paths.
install(FILES ${manual_page} DESTINATION share/man/man1)
install(FILES ${completion} DESTINATION share/bash-completion/completions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/corpus DESTINATION share/objcfuzz OPTIONAL)

if(OBJCFUZZ_TESTS)
  add_subdirectory(tests)
endif()
