#!/usr/bin/env bash
# The Python examples with the real training libraries.
set -euo pipefail
npm run test:trainers
