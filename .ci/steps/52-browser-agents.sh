#!/bin/bash
# Loads and trains agents in Chromium.
set -euo pipefail
command -v chromium >/dev/null || { apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium; } >/dev/null
npx jest -i --testPathIgnorePatterns='^$' -- test/ci/browser-agents
