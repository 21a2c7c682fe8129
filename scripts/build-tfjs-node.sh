#!/usr/bin/env bash
# Builds @tensorflow/tfjs-node against conda-forge's libtensorflow, for Linux machines where its own
# download fails. It needs micromamba and a C++ compiler.
# Usage: bash scripts/build-tfjs-node.sh [PROJECT] && source PROJECT/.cache/tfjs-node/activate
# PROJECT is a folder that has installed pacman-gym. The default is this clone.
set -euo pipefail
root=$(cd "${1:-$(dirname "$0")/..}" && pwd)
home=$root/.cache/tfjs-node
package=$home/node_modules/@tensorflow/tfjs-node
[ -f "$home/activate" ] && exit 0

fail() {
  echo "$1" >&2
  exit 1
}
[ -d "$root/node_modules/@tensorflow/tfjs" ] || fail "$root has no TF.js. Run npm install there first."
command -v micromamba >/dev/null || fail 'This needs micromamba on the PATH, to fetch libtensorflow.'

mkdir -p "$home"
cd "$home"
[ -e conda/lib/libtensorflow.so ] ||
  micromamba create -qy -p "$home/conda" --override-channels -c conda-forge 'libtensorflow=2.19.*=cpu*'
version=$(node -p 'require(process.argv[1]).version' "$root/node_modules/@tensorflow/tfjs/package.json")
echo '{ "private": true }' >package.json
npm install --ignore-scripts --no-audit --no-fund --loglevel=error "@tensorflow/tfjs-node@$version"

mkdir -p "$package/deps"
ln -sfn "$home/conda/lib" "$package/deps/lib"
ln -sfn "$home/conda/include" "$package/deps/include"
node_prefix=$(node -p "path.resolve(process.execPath, '../..')")
(cd "$package" && npm exec --no -- node-pre-gyp rebuild --nodedir="$node_prefix" >"$home/build.log" 2>&1) ||
  fail "$(cat build.log)"

# The binding must register its kernels with the project's own copy of TF.js, not with a second one.
for name in tfjs tfjs-core; do
  rm -rf "node_modules/@tensorflow/$name"
  ln -s "$root/node_modules/@tensorflow/$name" "node_modules/@tensorflow/$name"
done

printf 'export NODE_PATH=%q LD_PRELOAD=%q\n' "$home/node_modules" "$home/conda/lib/libstdc++.so.6" >activate
