#!/usr/bin/env bash
# Verifies the committed benchmark results, checks the docs' table against them, and opens their page in Chromium.
set -euo pipefail
source .ci/needs.sh
need_chromium
npx jest -i --testPathIgnorePatterns='^$' -- test/ci/benchmark
