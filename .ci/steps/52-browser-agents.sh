#!/usr/bin/env bash
# Loads and trains agents in Chromium.
set -euo pipefail
source .ci/needs.sh
need_chromium
npx jest -i --testPathIgnorePatterns='^$' -- test/ci/browser-agents
