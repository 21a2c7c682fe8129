#!/usr/bin/env bash
# Drives the built playground in Chromium, served by `pacman-gym play`.
set -euo pipefail
source .ci/needs.sh
need_chromium
npx jest -i --testPathIgnorePatterns='^$' -- test/ci/playground
