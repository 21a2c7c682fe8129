// Runs the Python side's tasks, each in an environment that it sets up on first use.
// Usage: node scripts/python.mjs TASK [arguments for the task]
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './files.mjs';
import { run } from './run.mjs';

const WINDOWS = process.platform === 'win32';
const PIP_INSTALL = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check'];
const IN_PARALLEL = ['--numprocesses=auto', '--maxprocesses=4', '--dist=worksteal'];
const QUIET_PIP = { env: { ...process.env, PIP_ROOT_USER_ACTION: 'ignore' } };

/**
 * @param {string} program
 * @param {string[]} args
 */
const works = (program, ...args) => spawnSync(program, args, { stdio: 'ignore' }).status === 0;

/** @param {string} folder */
const interpreterIn = (folder) => join(folder, WINDOWS ? 'Scripts/python.exe' : 'bin/python');

function findPython() {
  const names = ['python3', 'python', 'py', ...[14, 13, 12, 11, 10].map((minor) => `python3.${minor}`)];
  const check = 'import sys, venv, ensurepip; sys.exit(sys.version_info < (3, 10))';
  const found = (process.env.PYTHON ? [process.env.PYTHON] : names).find((name) => works(name, '-c', check));
  if (found) return found;
  console.error(
    'This needs Python 3.10 or later, with its venv module (python3-venv on Debian and Ubuntu). ' +
      'Install it, or set PYTHON to its path.',
  );
  process.exit(1);
}

/** @param {string} folder */
function createVenv(folder) {
  run(findPython(), ['-m', 'venv', folder]);
}

/**
 * PyPI's torch for Linux is a CUDA build of several GB, so conda-forge's CPU build is taken where it can be.
 * @param {string} folder
 */
function createWithTorch(folder) {
  if (process.platform !== 'linux' || !works('micromamba', '--version')) return createVenv(folder);
  const packages = ['python=3.11', 'pip', 'pytorch-cpu'];
  run('micromamba', ['create', '-qy', '-p', folder, '--override-channels', '-c', 'conda-forge', ...packages]);
}

/**
 * Makes sure that an environment holds the package and the given requirements.
 * @param {string} name its folder, within the checkout
 * @param {string} requirements
 * @param {(folder: string) => void} create
 * @returns {string} its interpreter
 */
function prepare(name, requirements, create) {
  const folder = join(ROOT, name);
  const python = interpreterIn(folder);
  // Written last, so that an interrupted install is finished by the next run.
  const stamp = join(folder, 'installed.sha256');
  const inputs = [requirements, 'pyproject.toml'].map((file) => readFileSync(join(ROOT, file), 'utf8'));
  const wanted = createHash('sha256')
    .update([ROOT, ...inputs].join())
    .digest('hex');
  if (existsSync(python) && existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return python;

  console.error(`Installing ${requirements} into ${name}. This happens once.`);
  if (!works(python, '-m', 'pip', '--version')) {
    rmSync(folder, { recursive: true, force: true });
    create(folder);
  }
  run(python, [...PIP_INSTALL, '--requirement', requirements, '--editable', '.'], QUIET_PIP);
  writeFileSync(stamp, wanted);
  return python;
}

const light = () => prepare('.venv', 'test/python/requirements.txt', createVenv);
const heavy = () => prepare('.cache/trainers', 'test/python/trainers/requirements.txt', createWithTorch);

/** @type {Record<string, (args: string[]) => void>} */
const TASKS = {
  test: (args) => run(light(), ['-m', 'pytest', '-q', ...(args.length > 0 ? args : IN_PARALLEL)]),
  trainers(args) {
    const python = heavy();
    run(python, ['-m', 'pytest', '-q', 'test/python/trainers', ...args]);
    if (args.length === 0) run(python, ['-m', 'mypy', '--cache-dir=.cache/mypy', 'bridge/python/pacman_gym']);
  },
  lint() {
    run(light(), ['-m', 'ruff', 'check']);
    run(light(), ['-m', 'ruff', 'format', '--check']);
  },
  format() {
    run(light(), ['-m', 'ruff', 'check', '--fix-only']);
    run(light(), ['-m', 'ruff', 'format']);
  },
  typecheck: () => run(light(), ['-m', 'mypy']),
  // The benchmark's other environments, one by one, since some do not build everywhere.
  peers(args) {
    const folder = join(ROOT, '.cache/peers');
    if (!existsSync(interpreterIn(folder))) createVenv(folder);
    for (const name of args.length > 0 ? args : ['ale-py', 'envpool', 'jumanji', 'dm-tree', 'pufferlib']) {
      const { status } = spawnSync(interpreterIn(folder), [...PIP_INSTALL, name], { stdio: 'inherit' });
      console.error(status === 0 ? `Installed ${name}.` : `${name} does not install here, and is left out.`);
    }
  },
  // Runs Python with just the package and what its tests need.
  python: (args) => run(light(), args),
  // Runs a script, such as an example or a benchmark, with the heavy libraries at hand.
  run: (args) => run(heavy(), args),
};

const [task, ...args] = process.argv.slice(2);
if (!Object.hasOwn(TASKS, task)) {
  console.error(`Usage: node scripts/python.mjs ${Object.keys(TASKS).join('|')}`);
  process.exit(1);
}
TASKS[task](args);
