#!/usr/bin/env bash
# Holds tabular Q, linear Q and expectimax to the CS188 course's marks on its own layouts, then opens the report in Chromium.
set -euo pipefail
node dist/bench/agents.js pocket course --mazes ../shared/mazes
source .ci/needs.sh
need_chromium
npx jest -i --testPathIgnorePatterns='^$' -- test/ci/report
