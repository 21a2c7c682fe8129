#!/bin/bash
# Builds @tensorflow/tfjs-node against conda-forge's libtensorflow, for Linux machines where its own
# download fails. It needs micromamba and a C++ compiler. To use the result: source .cache/tfjs-node/activate
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
home=$root/.cache/tfjs-node
package=$home/node_modules/@tensorflow/tfjs-node
[ -f "$home/activate" ] && exit 0

mkdir -p "$home"
cd "$home"
[ -e conda/lib/libtensorflow.so ] || micromamba create -q -y -p "$home/conda" -c conda-forge 'libtensorflow=2.19.*=cpu*'
version=$(node -p "require('$root/node_modules/@tensorflow/tfjs/package.json').version")
echo '{ "private": true }' >package.json
npm install --ignore-scripts --no-audit --no-fund --loglevel=error "@tensorflow/tfjs-node@$version"

mkdir -p "$package/deps"
ln -sfn "$home/conda/lib" "$package/deps/lib"
ln -sfn "$home/conda/include" "$package/deps/include"
node_prefix=$(node -p "path.resolve(process.execPath, '../..')")
(cd "$package" && npm exec --no -- node-pre-gyp rebuild --nodedir="$node_prefix" >"$home/build.log" 2>&1) ||
  { cat build.log; exit 1; }

# The binding must register its kernels with the project's own copy of TF.js, not with a second one.
for name in tfjs tfjs-core; do
  rm -rf "node_modules/@tensorflow/$name"
  ln -s "$root/node_modules/@tensorflow/$name" "node_modules/@tensorflow/$name"
done

cat >activate <<ACTIVATE
export NODE_PATH="$home/node_modules"
export LD_PRELOAD="$home/conda/lib/libstdc++.so.6"
ACTIVATE
