#!/usr/bin/env bash
# The Python examples with the real training libraries, and the wheel outside the checkout.
set -euo pipefail
npm run test:trainers
