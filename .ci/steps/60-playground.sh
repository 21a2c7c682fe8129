#!/usr/bin/env bash
# Drives the built playground in Chromium, served by `pacman-gym play`.
set -euo pipefail
command -v chromium >/dev/null || { apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium; } >/dev/null
node scripts/build-playground.mjs
npx jest -i --testPathIgnorePatterns='^$' -- test/ci/playground
