#!/bin/sh
# Trains each named folder's recipe into its lock/, and runs its study with the audit. By default, every demo-* folder.
# A lock that is already there is kept. Run `npm run build` first.
set -e
cd "$(dirname "$0")"
[ $# -gt 0 ] || set -- demo-*
for folder; do
  node ../out/main/cli.js train "$folder/recipe.json" --out "$folder/lock" --device cpu
  node ../out/main/cli.js run "$folder/study.json" --out "$folder/run.json" --device cpu
done
