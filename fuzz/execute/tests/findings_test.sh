#!/usr/bin/env bash
# Replays the scripts of corpus/findings: findings_test.sh OBJCFUZZ FOLDER FAMILY
# On objcref all of them pass. On any other family, each of its own fails as its comment records.
set -euo pipefail

objcfuzz=$1 folder=$2 family=$3

if [[ $family == objcref ]]; then
  exec "$objcfuzz" replay --strict "$folder"/*/*.ops
fi

variable=OBJCFUZZ_${family^^}
library=${!variable-}
[[ $family != gcc ]] || library=libobjc.so.4
if [[ -z $library ]]; then
  echo "skipped: $variable is not set"
  exit 77
fi

# These once failed through an adapter's fault. GCC lacks what they need.
[[ $family == gcc ]] || "$objcfuzz" replay --strict "$folder/../regressions/adapters" --runtime "$library"

status=0
for script in "$folder/$family"/*.ops; do
  if grep -q '^# finding with a sanitizer: ' "$script"; then continue; fi
  recorded=$(grep -E '^# (finding|difference): ' "$script")
  output=$("$objcfuzz" replay "$script" --runtime "$library" 2>&1) || true
  if [[ $output != *": ${recorded#\# }"[$';\n']* ]]; then
    printf 'FAILED: %s should give "%s", but gave:\n%s\n' "$script" "${recorded#\# }" "$output"
    status=1
  fi
done
exit "$status"
