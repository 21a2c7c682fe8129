# What steps need beyond Node and Python. A step sources this file, and calls what it needs.

need_chromium() {
  command -v chromium >/dev/null && command -v chromium-headless-shell >/dev/null && return
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends chromium chromium-headless-shell >/dev/null
}

# Sets NEWEST_NODE_BIN to a folder with conda-forge's newest node and npm.
need_newest_node() {
  local prefix=$PWD/.cache/newest-node
  [ -x "$prefix/bin/npm" ] || micromamba create -qy -p "$prefix" --override-channels -c conda-forge nodejs
  export NEWEST_NODE_BIN=$prefix/bin
  echo "The newest Node is $("$NEWEST_NODE_BIN/node" --version)."
}
