#!/usr/bin/env bash
# Reads other people's maze files from ../shared/mazes.
set -euo pipefail
npx jest --testPathIgnorePatterns='^$' -- test/ci/mazes
