#!/usr/bin/env bash
# Installs the packed package and the wheel outside the checkout, and uses them on the newest Node.
set -euo pipefail
source .ci/needs.sh
need_chromium
need_newest_node
bash scripts/build-tfjs-node.sh
PATH=$NEWEST_NODE_BIN:$PATH npx jest -i --testPathIgnorePatterns='^$' -- test/ci/install
node scripts/python.mjs test test/ci/install_wheel_test.py
