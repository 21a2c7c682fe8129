#!/usr/bin/env bash
# Holds tabular Q, linear Q and expectimax to the CS188 course's marks on its own layouts, then opens the report in Chromium.
set -euo pipefail
node dist/bench/agents.js pocket course --mazes ../shared/mazes
command -v chromium >/dev/null || { apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium; } >/dev/null
npx jest -i --testPathIgnorePatterns='^$' -- test/ci/report
