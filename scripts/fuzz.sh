#!/usr/bin/env bash
# Fuzzes the readers of captures, RAM dumps, tag listings and map files under ASan and UBSan.
# Corpora and findings go to build-fuzz/.
#
#   scripts/fuzz.sh [SECONDS [capture|frames|dump|listing|map]...]    (default: 60 for each)
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-60}
readers=("${@:2}")
[[ ${#readers[@]} -gt 0 ]] || readers=(capture frames dump listing map)
out=build-fuzz
mkdir -p "$out"/{capture,frames,dump,listing,map}

compile=(clang++-22 -std=c++20 -O1 -gline-tables-only "-fsanitize=fuzzer,address,undefined"
  -fno-sanitize-recover=all -I"$PWD" -isystem "$(llvm-config-22 --includedir)")
realpath -z unittests/fuzz/Readers.cpp formats/support/{Diagnostic,Files,Numbers,Text}.cpp \
  formats/configuration/{MapLine,NameMap,WrapMap}.cpp formats/capture/*.cpp analyzer/postmortem/*.cpp |
  (cd "$out" && xargs -0 -P "$(nproc)" -n 1 "${compile[@]}" -c)
"${compile[@]}" "$out"/*.o -L"$(llvm-config-22 --libdir)" -lLLVM -o "$out/fuzz"

python3 unittests/fuzz/seeds.py "$out"
for reader in "${readers[@]}"; do
  echo "fuzz: $reader"
  CT_FUZZ=$reader CT_FUZZ_ELF=$out/app.elf "$out/fuzz" -max_total_time="$seconds" -timeout=10 \
    -max_len=16384 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
    -artifact_prefix="$out/$reader-" "$out/$reader"
done
