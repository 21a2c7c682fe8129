import { BestScores, SCORES_KEY } from '../../playground/play/scores.js';

const CLASSIC = { id: 'PacMan-Classic-v0', level: 'Level 1' };

function storageWith(text: string | null = null) {
  const items = new Map([[SCORES_KEY, text]]);
  return { items, getItem: (key) => items.get(key), setItem: (key, value) => void items.set(key, value) };
}

const namesIn = (scores: BestScores, table = CLASSIC) => scores.of(table).map(({ name }) => name);

test('each game and level keeps its ten best, and the earlier of two equals is ahead', () => {
  const storage = storageWith();
  const scores = new BestScores(() => storage);
  scores.add({ ...CLASSIC, level: 'Level 2' }, 'other', 1);
  for (let score = 1; score <= 11; score++) scores.add(CLASSIC, `p${score}`, score);
  expect([2, 3].map((score) => scores.qualifies(CLASSIC, score))).toEqual([false, true]);
  scores.add(CLASSIC, '', 10, 'one game');
  scores.add(CLASSIC, 'tie', 10, 'one game');

  const later = new BestScores(() => storage);
  expect(namesIn(later)).toEqual(['p11', 'p10', 'tie', 'p9', 'p8', 'p7', 'p6', 'p5', 'p4', 'p3']);
  expect(namesIn(later, { ...CLASSIC, level: 'Level 2' })).toEqual(['other']);
  expect(later.problem).toBeUndefined();
});

test("two tabs keep each other's scores", () => {
  const storage = storageWith();
  const tabs = [new BestScores(() => storage), new BestScores(() => storage)];
  [1, 2, 3].forEach((score) => tabs[score % 2].add(CLASSIC, `p${score}`, score));
  expect(namesIn(tabs[0])).toEqual(['p3', 'p2', 'p1']);
});

test('a name is trimmed, cut between characters, and never blank', () => {
  const storage = storageWith();
  const scores = new BestScores(() => storage);
  ['  ', ' Ada ', '👻'.repeat(20)].forEach((name) => scores.add(CLASSIC, name, 1));
  expect(namesIn(scores)).toEqual(['Anonymous', 'Ada', '👻'.repeat(16)]);
});

test('the stored format of version 1 still reads', () => {
  const text =
    '{"version":1,"scores":[{"id":"PacMan-Classic-v0","level":"Level 1","name":"Ada","score":70}]}';
  expect(new BestScores(() => storageWith(text)).of(CLASSIC)).toEqual([
    { ...CLASSIC, name: 'Ada', score: 70 },
  ]);
});

test.each([
  ['', 'damaged'],
  ['null', 'damaged'],
  ['[]', 'damaged'],
  ['{"version":1,"scores":[{"name":3}]}', 'damaged'],
  ['{"version":1,"sco', 'damaged'],
  ['{"version":2,"tables":{}}', 'newer'],
])('%j is never written over', (text, problem) => {
  const storage = storageWith(text);
  const scores = new BestScores(() => storage);
  scores.add(CLASSIC, 'Ada', 10);
  expect(storage.items.get(SCORES_KEY)).toBe(text);
  expect(namesIn(scores)).toEqual(['Ada']);
  expect(scores.problem).toContain(problem);
});

test('with storage full, old scores stay and a new one lasts for the visit', () => {
  const storage = storageWith();
  const scores = new BestScores(() => storage);
  scores.add(CLASSIC, 'old', 1);
  storage.setItem = () => {
    throw new Error('QuotaExceededError');
  };
  scores.add(CLASSIC, 'new', 2);
  expect(namesIn(scores)).toEqual(['new', 'old']);
  expect(scores.problem).toContain('does not let the page keep scores');
});
