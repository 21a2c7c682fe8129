#!/usr/bin/env bash
# Plays the mazes in ../shared/mazes under every rule set.
set -euo pipefail
npx jest --testPathIgnorePatterns='^$' -- test/ci/rules
