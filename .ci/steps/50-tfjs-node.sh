#!/usr/bin/env bash
# Builds tfjs-node, runs the learners' tests on it, and moves agents between it and WASM.
set -euo pipefail
bash scripts/build-tfjs-node.sh
source .cache/tfjs-node/activate
TEST_BACKEND=native npx jest -i --testPathIgnorePatterns='^$' -- \
  test/agents/tfjs/learn test/agents/tfjs/parts test/ci/tfjs-node
