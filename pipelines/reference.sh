#!/usr/bin/env bash
# Prints docs/reference.md, from the options of the tools in build/bin or $COPPICE_BIN.
set -euo pipefail
echo "# Reference

Every option of every tool, as \`--help\` gives them. \`pipelines/reference.sh\` writes this page, and [tools.md](tools.md) says what the tools share."
for tool in gen-instances import-instances solve-awa expand-trees train-{heuristic,ppo,alphazero} evaluate \
  audit-heuristic dump-stream filter-stream check-domain; do
  "${COPPICE_BIN:-$(dirname "$0")/../build/bin}/$tool" --print-reference | sed 's/\(this job may use\) (default: [0-9]*)/\1/'
done
