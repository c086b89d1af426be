# shellcheck shell=bash
# Campaigns, their reports, and the commands that work on an output folder.

test_clean_run_reports_and_resumes() {
  expect 0 objcfuzz fuzz categories weak --time 2 --seed 5
  says 'No findings'
  never_says $'\033|\r'
  report '.findings == [] and .seed == 5 and .executions > 0 and .timeline[-1].coverage > 100'
  report '.operations == ([.operation_counts[]] | add) and .rule_counts["LIFE-12"] > 0'
  report '.targets.categories.operations > 0 and .targets.weak.operations > 0'
  expect 0 xmllint --noout objcfuzz-out/junit.xml
  says 'No findings' objcfuzz-out/summary.md
  says '<polyline' objcfuzz-out/report.html
  never_says '(src|href)=' objcfuzz-out/report.html
  expect 0 objcfuzz fuzz weak --time 1
  says 'Resuming from [1-9]'
  expect 0 objcfuzz fuzz weak --time 1 --no-seeds
  never_says 'Resuming'
}

test_terminal_gets_status_and_colour() {
  TERM=xterm NO_COLOR='' expect 0 script -qec 'objcfuzz fuzz weak --time 1' /dev/null
  says $'scripts .*\r\033\\[K'
  says $'\033\\[1;32mNo findings'
}

test_finding_is_shrunk_saved_and_replayable() {
  local out="it's <a> \$dir"
  export FAULT=forget
  find_fault --out "$out"
  report '.findings[0] | (.rule | startswith("ASSOC-")) and .steps <= 5 and .fully_shrunk' "$out"
  local id
  id=$(jq -r '.findings[0].id' "$out/report.json")
  says '^remove_all' "$out/findings/$id/repro.ops"
  says '^## Events' "$out/findings/$id/report.md"
  expect 0 xmllint --xpath '//failure' "$out/junit.xml"
  never_says '<a>' "$out/report.html"
  expect 1 bash -c "$(jq -r '.findings[0].command' "$out/report.json")"
  FAULT='' expect 0 objcfuzz replay "$out/findings" --runtime "$SHIM"

  expect 0 objcfuzz corpus add "$id" --out "$out" --name forgets --into kept
  expect 1 objcfuzz replay kept/forgets.ops --runtime "$SHIM"
  write_removal
  expect 2 objcfuzz corpus add removal.ops --name forgets --into kept
  says 'already exists'
}

test_one_fault_does_not_hide_another() {
  FAULT='deadlock sync-crash' start_fuzzing --runtime "$SHIM"
  eventually grep -q '^finding: hang: never returned in remove_all' fuzz.log
  eventually grep -q '^finding: crash: SIGSEGV in sync_exit' fuzz.log
  finish_fuzzing TERM 1
  report '.operations > 0 and (.findings | length) >= 2'
}

test_fuzzing_finds_a_leak() {
  FAULT=leak find_fault --runtime "$SHIM_ASAN"
  report '.findings[0].signature | startswith("leak: memory was lost after remove_all")'
}

test_known_findings() {
  export FAULT=segfault
  find_fault
  expect 2 objcfuzz accept --known known.txt
  says 'pass the --runtime'
  expect 0 objcfuzz accept --known known.txt --runtime "$SHIM"
  says '^finding crash: SIGSEGV in remove_all' known.txt
  cp known.txt before.txt
  expect 0 objcfuzz accept --known known.txt --runtime "$SHIM"
  cmp known.txt before.txt

  expect 0 objcfuzz replay objcfuzz-out/findings --known known.txt --runtime "$SHIM"
  expect 0 objcfuzz fuzz associations --time 2 --known known.txt --runtime "$SHIM"
  report '.findings == [] and (.known | length) == 1 and .no_longer_failing == []'
  FAULT=sync-crash find_fault --known known.txt
  says 'no longer fails: crash: SIGSEGV in remove_all'
  expect 2 objcfuzz fuzz --known missing.txt
}

test_check_takes_known_findings() {
  export FAULT=segfault
  local check=(objcfuzz check --runtime "$SHIM" --seed 1 --cases 4)
  expect 1 "${check[@]}"
  expect 0 objcfuzz accept --known known.txt --runtime "$SHIM"
  expect 0 "${check[@]}" --known known.txt
  says '^known finding: '
  FAULT=sync-crash expect 1 objcfuzz check --runtime "$SHIM" --seed 1 --cases 30 --known known.txt
  expect 2 "${check[@]}" --known missing.txt
}

test_gcc_runtime_and_compare() {
  expect 1 objcfuzz compare objcref libobjc.so.4 --time 8 --no-seeds
  says '^ASSOC-01 +contract +holds +not exported'
  says '^[A-Z]+-[0-9]+ +contract +holds +broken \[[0-9]+\]'
  local script
  script=$(awk '/^\[[0-9]+\] +objcfuzz-out.gcc.findings/ { print $2; exit }' log)
  expect 1 objcfuzz replay "$script" --runtime libobjc.so.4
  says 'not exported' objcfuzz-out/compare.md
  report '.targets_left_out.associations and .operations_left_out.set' objcfuzz-out/gcc
  report '.runtime.family == "gcc" and .operation_counts.category > 0' objcfuzz-out/gcc
}

test_merge_and_minimize_keep_coverage() {
  expect 0 objcfuzz fuzz weak --time 1 --jobs 1 --no-seeds --out one
  FAULT=segfault find_fault --out two
  objcfuzz coverage one/corpus two/corpus | awk '$1 == "total" { print $2 }' > before
  expect 0 objcfuzz corpus merge one two --out all
  says '^weak: kept [1-9]'
  has_files all/findings repro.ops || fail "the findings were not merged"
  cp -r all/corpus/weak all/copy
  mv all/copy all/corpus/weak/
  expect 0 objcfuzz corpus minimize --out all
  ! has_files all/corpus/weak/copy || fail "copies were kept"
  expect 0 objcfuzz coverage all/corpus --out all
  says '^DA:[0-9]+,[1-9]' all/coverage.info
  local after
  after=$(awk '$1 == "total" { print $2 }' log)
  # Some lines depend on addresses, and so on the order of the inputs.
  ((${after%/*} * 100 >= $(cut -d/ -f1 before) * 95)) || fail "coverage fell from $(< before)"
  expect 2 objcfuzz coverage --out all --runtime libobjc.so.4
  says 'not instrumented'
}
