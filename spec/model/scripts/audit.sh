#!/usr/bin/env bash
# Prints the axioms of each theorem. Fails on any but Lean's own three, and on whatever could make the adapter run
# other code than the theorems speak of. Run it in spec/model, after `lake build`.
set -euo pipefail

if grep -rnwE 'sorry|admit|axiom|native_decide|implemented_by|extern|csimp|partial|unsafe|opaque|skipKernelTC' Model Theorems Adapter; then
  echo 'The model and its proofs may not use the words above.' >&2
  exit 1
fi

theorems=$(sed -n 's/^theorem \([^ ]*\).*/\1/p' Theorems/*.lean)
report=$({
  for file in Theorems/*.lean; do echo "import Theorems.$(basename "$file" .lean)"; done
  for theorem in $theorems; do echo "#print axioms Stepfold.$theorem"; done
} | lake env lean --stdin -Dformat.width=400) || { echo "$report" >&2; exit 1; }
echo "$report"

clean=$(grep -cE "(does not depend on any axioms|axioms: \[((propext|Classical\.choice|Quot\.sound)(, )?)+\])$" <<<"$report" || true)
if [ "$clean" -ne "$(wc -w <<<"$theorems")" ]; then
  echo 'A theorem depends on more than propext, Classical.choice and Quot.sound.' >&2
  exit 1
fi
