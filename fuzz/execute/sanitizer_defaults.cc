// What every program that hosts a runtime needs of the sanitizers. ASAN_OPTIONS and its kin still
// have the last word.

extern "C" {

// A script frees little, so a small quarantine covers it, and keeps the heap in cache and forks
// cheap. Leaks are checked after a script, on request, and not at exit.
const char* __asan_default_options() {
  return "quarantine_size_mb=1:thread_local_quarantine_size_kb=64:leak_check_at_exit=0:"
         "detect_stack_use_after_return=0:detect_odr_violation=0:allocator_release_to_os_interval_"
         "ms=-1";
}

const char* __ubsan_default_options() {
  return "halt_on_error=1:print_stacktrace=1:report_error_type=1";
}

const char* __tsan_default_options() {
  return "halt_on_error=1:report_signal_unsafe=0:die_after_fork=0:atexit_sleep_ms=0";
}
}
