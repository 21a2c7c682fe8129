import { Steering } from '../../playground/play/steering.js';

const [UP, RIGHT] = [1, 2];
const ALL_OPEN = [1, 1, 1, 1, 1];
const UP_SHUT = [1, 0, 1, 1, 1];

test('where Pac-Man keeps moving, a tapped turn waits for its corner, but not past a death', () => {
  const steering = new Steering(true);
  steering.press(UP);
  steering.release(UP);
  expect([steering.take(UP_SHUT), steering.take(ALL_OPEN)]).toEqual([UP, UP]);
  steering.forget();
  expect(steering.take(ALL_OPEN)).toBe(0);
});

test('elsewhere a tap between two ticks is one step', () => {
  const steering = new Steering(false);
  steering.press(UP);
  steering.release(UP);
  expect([steering.take(ALL_OPEN), steering.take(ALL_OPEN)]).toEqual([UP, 0]);
});

test('of two held keys, the later wins once it is open', () => {
  const steering = new Steering(false);
  steering.press(RIGHT);
  steering.press(UP);
  expect([steering.take(UP_SHUT), steering.take(ALL_OPEN)]).toEqual([RIGHT, UP]);
  steering.releaseAll();
  expect(steering.take(ALL_OPEN)).toBe(0);
});
