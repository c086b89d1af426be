#!/bin/bash
# usage: export_test.sh OBJCFUZZ LIBRARY COMPILER
# An exported race passes on a sound runtime, and fails once a check-then-act is planted.
set -euo pipefail
objcfuzz=$1 library=$2 compiler=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cat > race.ops <<'END'
A = class Root
send A m1
parallel { thread { add_protocol A P1 }; thread { add_protocol A P1 } }
END
cat > fault.c <<'END'
unsigned char class_conformsToProtocol(void *, void *), class_addProtocol(void *, void *);
unsigned char __real_class_addProtocol(void *, void *);
unsigned char __wrap_class_addProtocol(void *cls, void *protocol) {
  if (class_conformsToProtocol(cls, protocol)) return 0;
  __real_class_addProtocol(cls, protocol);
  return 1;
}
END
"$objcfuzz" export race.ops --as c --runtime "$library" > repro.c
link=(-D_GNU_SOURCE -pthread "$library" "-Wl,-rpath,$(dirname "$library")")

"$compiler" repro.c -o sound "${link[@]}"
./sound
"$compiler" repro.c fault.c -o faulty -Wl,--wrap=class_addProtocol "${link[@]}"
if ./faulty > output; then
  echo "the planted race was missed"
  exit 1
fi
grep "thread 1 was preempted" output
