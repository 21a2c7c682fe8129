#!/usr/bin/env bash
# Reads a run's metrics with TensorBoard itself.
set -euo pipefail
[ -x .cache/tensorboard/bin/python ] || python3 -m venv .cache/tensorboard
.cache/tensorboard/bin/pip install --quiet --disable-pip-version-check --no-compile 'tensorboard>=2.19,<3'
npx jest -i --testPathIgnorePatterns='^$' -- test/ci/tensorboard
