import fc from 'fast-check';
import { createRandom } from '../../env/core/seed.js';
import { type Address, formatAddress, hashOf, parseAddress } from '../../playground/ui/address.js';

jest.mock('pacman-gym', () => jest.requireActual('../../env/core/errors.js'), { virtual: true });

const MAZE = '%%%%%%\n%P..G%\n%%%%%%\n';

test('any text comes back from a link as it went in, and the id of a kept item stays out', () => {
  const text = fc.string({ unit: 'grapheme', maxLength: 10 });
  fc.assert(
    fc.property(text, text, fc.nat(), (level, maze, step) => {
      const address: Address = { screen: 'watch', level, maze, step };
      const { hash } = new URL(formatAddress({ ...address, kept: 'abc' }), 'http://localhost/');
      expect(parseAddress(hash)).toEqual(address);
    }),
    { seed: 1 },
  );
});

test.each([
  ['', { screen: 'menu' }],
  ['#/', { screen: 'menu' }],
  ['#/train?death=-2.5&seconds=10', { screen: 'train', death: -2.5, seconds: 10 }],
  ['#/mazes?maze=UwUDLtUAPT13IAXhAQA.fznewa', { screen: 'mazes', maze: MAZE }],
])('the link %j, which someone may have kept, still opens', (hash, address) => {
  expect(parseAddress(hash)).toEqual(address);
});

test('a maze that is cut short or changed anywhere is refused', () => {
  const hash = formatAddress({ screen: 'mazes', maze: MAZE });
  for (let at = hash.indexOf('=') + 1; at < hash.length; at++) {
    expect(() => parseAddress(hash.slice(0, at))).toThrow('Its "maze" is damaged');
    const changed = hash.slice(0, at) + (hash[at] === 'z' ? 'A' : 'z') + hash.slice(at + 1);
    expect(() => parseAddress(changed)).toThrow('Its "maze" is damaged');
  }
});

test.each([
  ['#/constructor', 'no screen "constructor"'],
  ['#/watch?kept=abc', 'takes no "kept"'],
  ['#/watch?step=-1', 'Its "step"'],
  ['#/watch?step=', 'Its "step"'],
  ['#/watch?episode=1e99', 'Its "episode"'],
  [`#/watch?agent=${'a'.repeat(200)}`, 'Its "agent"'],
])('%s is refused', (hash, cause) => {
  expect(() => parseAddress(hash)).toThrow(cause);
});

test('what is too large for a link gets an address that says so', () => {
  const random = createRandom(0);
  for (const replay of [Array.from({ length: 8000 }, random).join(), '0'.repeat(2 ** 21)]) {
    expect(formatAddress({ screen: 'replay', replay })).toBeUndefined();
    expect(() => parseAddress(hashOf({ screen: 'replay', replay }))).toThrow('It is too long');
  }
  expect(() => parseAddress(`#/replay?replay=${'A'.repeat(64_000)}`)).toThrow('It is too long');
});
