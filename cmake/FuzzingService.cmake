# The build for OSS-Fuzz and ClusterFuzzLite, which choose the sanitizer, the coverage and the engine
# through the compiler's flags. Installing it gives one flat folder.

include(runtime/Variant.cmake)
# The targets look for these two names, whatever the sanitizer is.
objcref_add_variant(objcref-asan)
objcref_add_variant(objcref-sched SWITCH_POINTS)
target_compile_definitions(objcref-asan PRIVATE OBJCREF_INSTRUMENTED)
install(TARGETS objcref-asan objcref-sched LIBRARY DESTINATION .)

add_subdirectory(fuzz)
