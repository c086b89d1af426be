# shellcheck shell=bash
# Interruptions, kills and bad output folders.

test_ctrl_c_keeps_findings_and_corpus() {
  FAULT=segfault start_fuzzing --runtime "$SHIM"
  eventually grep -q '^finding' fuzz.log
  eventually has_files objcfuzz-out/corpus
  finish_fuzzing INT 1
  report '.interrupted and (.findings | length) >= 1 and .targets.associations.corpus > 0'
  no_processes || fail "workers outlived the run"
}

corpus_has_grown() { (($(find objcfuzz-out/corpus -type f -newer "$1" | wc -l) > 0)); }

test_killed_worker_is_replaced() {
  start_fuzzing
  eventually has_files objcfuzz-out/corpus
  local process
  for process in $(our_processes); do
    [[ $(readlink "/proc/$process/exe") != *worker* ]] || kill -9 "$process" || true
  done
  eventually grep -q 'died (SIGKILL); starting another' fuzz.log
  touch restarted
  eventually corpus_has_grown restarted
  finish_fuzzing INT 0
  report '.findings == []'
}

test_killed_supervisor_leaves_its_failures() {
  # A hang takes long enough to confirm that it is still pending when the kill comes.
  FAULT=deadlock start_fuzzing --runtime "$SHIM"
  eventually has_files objcfuzz-out '*.ops'
  finish_fuzzing KILL 137
  eventually no_processes
  FAULT=deadlock expect 1 objcfuzz replay objcfuzz-out --runtime "$SHIM"
  has_files objcfuzz-out/pending || skip "triage finished before the kill"
  FAULT=deadlock expect 1 objcfuzz fuzz categories --stop-at-first --runtime "$SHIM"
  report '.findings[0] | .rule == "hang" and .target == "an earlier run"'
}

test_pending_leak_is_taken_up() {
  mkdir -p objcfuzz-out/pending
  printf 'a = new Root\nremove_all a\n' > objcfuzz-out/pending/leak.ops
  FAULT=leak expect 1 objcfuzz fuzz categories --stop-at-first --runtime "$SHIM_ASAN"
  report '.findings[0] | .rule == "leak" and .target == "an earlier run"'
}

test_two_runs_cannot_share_a_folder() {
  start_fuzzing
  eventually has_files objcfuzz-out/corpus
  expect 2 objcfuzz fuzz --time 1
  says 'another objcfuzz run is using objcfuzz-out'
  expect 2 objcfuzz corpus minimize
  finish_fuzzing INT 0
}

test_truncated_corpus_files() {
  FAULT=segfault find_fault
  cp -r objcfuzz-out/findings earlier
  expect 0 objcfuzz fuzz weak --time 1 --no-seeds
  local files=(objcfuzz-out/corpus/weak/*)
  truncate -s -1 "${files[0]}"
  truncate -s 0 "${files[1]}"
  echo half > objcfuzz-out/.1.objcfuzz-tmp
  expect 0 objcfuzz fuzz weak --time 1
  says 'removed 3 half-written files'
  diff -r earlier objcfuzz-out/findings
}

# on_small_disk SCRIPT: runs it with a file system of 1 MB at ./disk, which only it can see.
on_small_disk() {
  mkdir disk
  unshare -rm mount -t tmpfs tmpfs disk 2> /dev/null || skip "cannot make a private mount"
  export -f expect says fail find_fault eventually has_files
  unshare -rm bash -euc "mount -t tmpfs -o size=1m tmpfs disk; $1"
}

test_read_only_folder() {
  touch file
  expect 2 objcfuzz fuzz --out file/out
  says 'cannot make the folder file/out'
  on_small_disk '
    mount -o remount,ro disk
    expect 2 objcfuzz fuzz --out disk
    says "cannot write to the output folder disk: Read-only"'
}

test_full_folder() {
  # shellcheck disable=SC2016
  on_small_disk '
    FAULT=segfault find_fault --out disk
    cp -r disk/findings earlier
    cp disk/report.json report.json
    cat /dev/zero > disk/filler 2> /dev/null || true
    expect 2 objcfuzz fuzz --out disk
    says "No space left"

    # With one page free the run starts, and the corpus fills it.
    truncate -s -4096 disk/filler
    FAULT=sync-crash expect 2 objcfuzz fuzz associations --out disk --runtime "$SHIM"
    says "No space left"
    says "^ +sync_exit "
    diff -r earlier disk/findings
    cmp report.json disk/report.json
    [[ -z $(find disk -type f -empty) ]] || fail "empty files are left"'
}
