// Runs all the compiler's test programs, and prints what happened. Binaryen does not load inside jest.
// Usage: node run.mjs [SEED [COUNT]], where these choose the random programs.
import { allocatePlain } from '../../dist/env/core/buffers.js';
import { TestProgram, compareAll, read } from './harness.mjs';
import { randomProgram } from './random-program.mjs';

const INTEGERS = [0, 1, -1, 5, -20, 33, 65_537, 2 ** 31 - 1, -(2 ** 31), -1_234_567_891];
const FRACTIONS = [
  0,
  -0,
  0.5,
  -0.5,
  2.5,
  -0.2,
  0.49999999999999994,
  3e9 + 0.7,
  -(2 ** 63),
  1e25,
  NaN,
  Infinity,
  2 ** 52 + 1,
];
const INPUTS = INTEGERS.flatMap((a, row) =>
  INTEGERS.map((b, column) => [a, b, FRACTIONS[(row * INTEGERS.length + column) % FRACTIONS.length]]),
);

function messageOf(action) {
  try {
    action();
    return null;
  } catch (error) {
    return error.message;
  }
}

const forEachCase = (program, action) =>
  Object.fromEntries([...program.cases.keys()].map((name) => [name, action(name)]));

function failures(program) {
  const [checked, shipped] = ['checked', 'shipped'].map((kind) => program.load(kind));
  return forEachCase(program, (name) => {
    const run = ({ cases, world }) => messageOf(() => cases[name](world, 5, 3, 0.5));
    return { checked: run(checked), shipped: run(shipped) };
  });
}

/** A case for each function with a `@wasm` tag. Each array is one of its own, and each index lies well inside it. */
function intrinsics() {
  const text = `${read('../../env/wasm/intrinsics.ts')}\n${/\/\*\*(?:(?!\/\*\*)[^])*const firstOf.*/.exec(read('../../env/engine/direction.ts'))}`;
  const program = new TestProgram(`type Exits = number; type Direction = number;\n${text}`);
  const tagged = program.file.statements.filter((statement) => statement.getFullText().includes('* @wasm'));
  const cases = tagged.map((statement) => {
    const { name, initializer } = statement.declarationList?.declarations[0] ?? statement;
    const { parameters, type } = initializer ?? statement;
    const arrays = {
      Uint8Array: ['w.u8', 'w.rows[0]', 'w.rows[1]'],
      Float32Array: ['w.f32', 'w.f32.subarray(32)'],
    };
    const args = parameters.map(({ name, type }, index) => {
      const [, sign, bits] = /(U?)(?:int|Int|Float)(\d+)Array/.exec(type.getText()) ?? [];
      if (bits)
        return arrays[type.getText()]?.shift() ?? `w.${sign ? 'u' : type.getText()[0].toLowerCase()}${bits}`;
      const isIndex = new RegExp(`\\[(\\d+ \\* )?${name.text}\\]`).test(
        statement.getFullText().split('*/')[0],
      );
      return `${index & 2 ? 'a' : 'b'}${isIndex ? ' & 7' : ''}`;
    });
    const call = `${name.text}(${args})`;
    const body = { void: `{ ${call}; return 0; }`, boolean: `Number(${call})` }[type.getText()] ?? call;
    return `export const ${name.text}Case: Case = (w, a, b, x: Real): Real => ${body};`;
  });
  const header =
    'type Exits = number; type Direction = number; type Case = ((w: World, a: number, b: number, x: Real) => Real);';
  return compareAll(new TestProgram([header, text, ...cases].join('\n')), INPUTS);
}

/** What the run time makes of objects that do not keep to their types, and of changes that it is not told of. */
function runtimeCases(program) {
  const { module, runtime, world, cases } = program.load('checked');
  const odd = {
    ownMethod: { shapes: [{ area: () => 42 }] },
    subclass: { shapes: [Object.create(world.shapes[0], { length: { value: () => 21 } })] },
    fractionInInteger: { shapes: [Object.create(world.shapes[0], { side: { value: 6.5 } })] },
    wrongArray: { u8: new Int8Array(64) },
    arrayOutsideHeap: { i32: allocatePlain(Int32Array, 64) },
  };
  const fallbacks = Object.entries(odd).map(([name, fields]) => {
    const result = cases.overriddenMethods({ ...world, ...fields }, 0, 1, 0);
    const expected = module.overriddenMethods({ ...world, ...fields }, 0, 1, 0);
    return [name, { isSame: result === expected, refusal: runtime.refusals.pop() }];
  });
  const fractionArgument = cases.sumPast32Bits(world, 0.5, 2 ** 40, 0);
  cases.nullIsNotZero(world, 0, 0, 0);
  world.none = 1;
  const stale = messageOf(() => cases.nullIsNotZero(world, 0, 0, 0));
  world.none = 2;
  runtime.refresh(world);
  return {
    fallbacks: Object.fromEntries(fallbacks),
    fractionArgument,
    stale,
    refreshed: cases.nullIsNotZero(world, 0, 0, 0),
  };
}

const [accepted, rejected, failing] = ['accepted', 'rejected', 'failing'].map(
  (name) => new TestProgram(read(`programs/${name}.ts`)),
);
const [seed = 'compiler', count = 80] = process.argv.slice(2);
console.log(
  JSON.stringify({
    typeErrors: [accepted, rejected, failing].flatMap(({ typeErrors }) => typeErrors),
    accepted: compareAll(accepted, INPUTS),
    rejected: forEachCase(rejected, (name) => messageOf(() => rejected.compile(true, [name]))),
    failing: failures(failing),
    intrinsics: intrinsics(),
    runtime: runtimeCases(accepted),
    random: compareAll(new TestProgram(randomProgram(seed, Number(count))), INPUTS),
  }),
);
