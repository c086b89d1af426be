#!/bin/bash
# Builds a program as a user would, with and without ARC, and compares what it prints with the
# comments in it that start "//> ".
#
# usage: run_program.sh CLANG PKG_CONFIG_DIR PROGRAM.m [LINKED_LIBRARY.m PLUGIN.m]
# The program is given the built plugin's path as its argument.
set -euo pipefail

clang=$1
program=$3
# pkg-config escapes spaces with backslashes, which read undoes.
# shellcheck disable=SC2162
read -a flags < <(PKG_CONFIG_PATH=$2 pkg-config --cflags --libs objcref)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build() { "$clang" -Wall -Wextra -Werror "$arc" "$@" "${flags[@]}"; }

sed -n 's|^ *//> ||p' "$program" >"$work/expected"
test -s "$work/expected"
for arc in -fno-objc-arc -fobjc-arc; do
  libraries=()
  if (($# > 3)); then
    libraries=("$work/linked.so")
    build -shared -fPIC "$4" -o "$work/linked.so"
    build -shared -fPIC "$5" "${libraries[@]}" -o "$work/plugin.so"
  fi
  build "$program" "${libraries[@]}" -o "$work/program"
  "$work/program" "$work/plugin.so" >"$work/printed"
  diff -u --label expected --label "printed with $arc" "$work/expected" "$work/printed"
done
