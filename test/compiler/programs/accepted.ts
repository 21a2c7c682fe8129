// Each construct that compiles. Every case must give JavaScript's result, and leave the world as JavaScript does.
/* eslint-disable */
type Case = (w: World, a: number, b: number, x: Real) => Real;

// Integers
export const sumPast32Bits: Case = (w, a, b, x: Real): Real => a + b;
export const differencePast32Bits: Case = (w, a, b, x: Real): Real => a - b;
export const productPast53Bits: Case = (w, a, b, x: Real): Real => a * b;
export const wrappedSum: Case = (w, a, b, x: Real): Real => (a + b) | 0;
export const wrappedProduct: Case = (w, a, b, x: Real): Real => (a * b) | 0;
export const sumOfProducts: Case = (w, a, b, x: Real): Real => (a * (b >> 12) + b * (a >> 12) + 1) >>> 0;
export const comparedSums: Case = (w, a, b, x: Real): Real => Number(a + b > a) + 2 * Number(a * b < a * 3) + 4 * Number(a - b === b - a);
export const longConstant: Case = (w, a, b, x: Real): Real => { const sum = a + b; return sum > 0x7fffffff ? sum - 1 : sum * 2; };
export const saturated: Case = (w, a, b, x: Real): Real => { let score = a; score = Math.max(Math.min(score + b, 2 ** 31 - 1), -(2 ** 31)); return score; };
export const unsignedShift: Case = (w, a, b, x: Real): Real => (a >>> b) + (a >>> 0) / 2;
export const unsignedCompared: Case = (w, a, b, x: Real): Real => Number(a >>> 0 > b);
export const shifts: Case = (w, a, b, x: Real): Real => (a << b) ^ (a >> b) ^ (a >> 33) ^ ~a;
export const unsignedLiteral: Case = (w, a, b, x: Real): Real => (0x9e3779b9 + a) * 0.5 + Math.imul(a, 0x85ebca6b);
export const minusZeroProduct: Case = (w, a, b, x: Real): Real => 1 / (a * b);
export const minusZeroSum: Case = (w, a, b, x: Real): Real => 1 / ((a & 1) * -1 + (b & 1) * -1);
export const minusZeroNegation: Case = (w, a, b, x: Real): Real => 1 / -a;
export const minusZeroRemainder: Case = (w, a, b, x: Real): Real => 1 / (a % 5);
export const minusZeroExtreme: Case = (w, a, b, x: Real): Real => 1 / Math.min((a & 1) * -1, 0);
export const minusZeroStored: Case = (w, a, b, x: Real): Real => { w.f32[0] = (a & 1) * -3; return w.f32[0]; };
export const remainder: Case = (w, a, b, x: Real): Real => a % (b || 7);
export const division: Case = (w, a, b, x: Real): Real => a / b;
export const quotient: Case = (w, a, b, x: Real): Real => (a / b) | 0;
export const longQuotient: Case = (w, a, b, x: Real): Real => (((a + b) / b) | 0) + (((a * 3) / -1) | 0) + ((a / 7) | 0);
export const truthOfASum: Case = (w, a, b, x: Real): Real => (a + b ? 1 : 0) + (a * b ? 2 : 0);

// Fractions
export const truncated: Case = (w, a, b, x: Real): Real => x | 0;
export const truncatedHuge: Case = (w, a, b, x: Real): Real => ((x * 2 ** 40) | 0) + ((x * 1e300) >>> 0) + (~~(x * 4097) & 255);
export const truthOfAFraction: Case = (w, a, b, x: Real): Real => (x ? 1 : 0) + (!x ? 2 : 0) + (x || 5) + (x && 7);
export const comparedWithNaN: Case = (w, a, b, x: Real): Real => Number(x < a) + 2 * Number(!(x >= a)) + 4 * Number(x === x) + 8 * Number(x !== a);
export const round: Case = (w, a, b, x: Real): Real => Math.round(x);
export const floor: Case = (w, a, b, x: Real): Real => Math.floor(x) + Math.floor(a);
export const ceil: Case = (w, a, b, x: Real): Real => Math.ceil(x);
export const trunc: Case = (w, a, b, x: Real): Real => Math.trunc(x);
export const abs: Case = (w, a, b, x: Real): Real => Math.abs(x) + Math.abs(a) + Math.abs(a - b) + Math.abs(a * b);
export const fractionExtremes: Case = (w, a, b, x: Real): Real => Math.max(Math.min(x, a, 3), -0);
export const otherMath: Case = (w, a, b, x: Real): Real => Math.sqrt(x) + Math.fround(x) + Math.clz32(x) + Math.imul(x, a);
export const infinities: Case = (w, a, b, x: Real): Real => (x === Infinity ? NaN : -Infinity) * x;
export const realVariable: Case = (w, a, b, x: Real): Real => { let total: Real = a; total /= 4; total++; return total; };

// Logic, and values that may be absent
export const andOr: Case = (w, a, b, x: Real): Real => (a && b) + (a || b) * 0.5 + ((a & 1 && b & 2) || 9);
export const shortCircuit: Case = (w, a, b, x: Real): Real => { let n = 0; if ((a > 0 && ++n > b) || ++n > 1) n += 10; a > b && n++; return n; };
export const mixedTruth: Case = (w, a, b, x: Real): Real => { const isSo = a & 4 && b > 0; return isSo ? 1 : (w.noShape || a) ? 2 : 3; };
export const nullIsNotZero: Case = (w, a, b, x: Real): Real => (w.zero ?? 5) + (w.none ?? 7) + Number(w.zero === null) * 100 + Number(w.none === 0) * 200;
export const nullIsFalsy: Case = (w, a, b, x: Real): Real => (w.none || 3) + (w.none ? 10 : 20) + (w.zero || 100);
export const optionalBooleans: Case = (w, a, b, x: Real): Real => Number(w.off ?? true) + 2 * Number(w.unset ?? true) + 4 * Number(!w.unset) + 8 * Number(w.unset === false);
export const chosenAbsence: Case = (w, a, b, x: Real): Real => (a > 0 ? w.none : w.zero) ?? (b > 0 ? null : 4) ?? 9;
export const narrowed: Case = (w, a, b, x: Real): Real => w.zero !== null ? w.zero + a : 1;
export const absentObjects: Case = (w, a, b, x: Real): Real => (w.noShape ?? w.shapes[1]).area(1) + (w.noBytes ?? w.u8).length + Number(w.noBytes === undefined);
export const sameObject: Case = (w, a, b, x: Real): Real => Number(w.shapes[a & 3] === w.shapes[b & 3]);

// Order of evaluation
const next = (w: World): number => ++w.count & 7;
export const indexOnce: Case = (w, a, b, x: Real): Real => { w.i32[next(w)] += next(w); w.u8[next(w)]++; return w.count; };
export const leftBeforeRight: Case = (w, a, b, x: Real): Real => { let n = a & 255; return n + (n = b & 255) * 1000 + n++ + n; };
export const targetBeforeValue: Case = (w, a, b, x: Real): Real => { let n = 1; w.i32[n++] = n++; w.i32[n] += w.i32[n]++; return n; };
export const receiverBeforeArguments: Case = (w, a, b, x: Real): Real => w.shapes[next(w) & 3].area(next(w));
export const methodArgumentsInOrder: Case = (w, a, b, x: Real): Real => { w.rows[next(w) & 1].fill(next(w), next(w), next(w) + 8); return w.count; };
export const extremesOnce: Case = (w, a, b, x: Real): Real => Math.min(next(w), next(w)) + Math.abs(next(w) - 4) + Math.round(next(w) / 2) + (next(w) % (next(w) + 1));
export const assignmentGivesItsRightSide: Case = (w, a, b, x: Real): Real => (w.u8[0] = a + b) + (w.f32[0] = x) + ++w.i8[1] + (w.i32[0] = a * b);
export const comma: Case = (w, a, b, x: Real): Real => (next(w), next(w));

// Statements
export const loops: Case = (w, a, b, x: Real): Real => { let n = 0; for (let i = 0, j = 9; i < j; i++, j--) { let k = 0; while (true) { if (++k > i) break; if (k & a) continue; n += k; } } return n; };
export const forOf: Case = (w, a, b, x: Real): Real => { let n = 0; for (const row of w.nested) for (const value of row) n += value; for (const byte of w.view) n ^= byte; return n; };
export const forOfWithAPattern: Case = (w, a, b, x: Real): Real => { let n = 0; for (const { length } of w.rows) n += length; return n; };
export const shadowing: Case = (w, a, b, x: Real): Real => { const n = a; { const n = b; w.count = n; } return n; };
export const patterns: Case = (w, a, b, x: Real): Real => { const { view: { length }, count: n, share } = w; return length + n * share; };
function gcd(a: number, b: number): number { return b === 0 ? a : gcd(b, a % b); }
export const recursion: Case = (w, a, b, x: Real): Real => gcd(a & 1023, b & 1023);

// Arrays
export const stores: Case = (w, a, b, x: Real): Real => { w.i8[0] = w.u8[0] = w.i16[0] = w.u16[0] = w.i32[0] = w.u32[0] = w.f32[0] = w.f64[0] = x * a; w.f32[1] = a; w.f32[2] = a + b; return 0; };
export const loads: Case = (w, a, b, x: Real): Real => w.i8[a & 63] + w.u8[a & 63] + w.i16[a & 63] + w.u16[a & 63] + w.i32[a & 63] + w.u32[a & 63] + w.f32[b & 63] + w.f64[b & 63];
export const negativeBase: Case = (w, a, b, x: Real): Real => w.rows[1][(a & 7) - 600 + 600] + w.f64[(b & 7) - 2000 + 2000];
export const lengthOfAView: Case = (w, a, b, x: Real): Real => w.view.length * 100 + w.table.length * 10 + w.nested[1].length + w.pair[a & 1] + w.table[b & 3];
export const viewsShareMemory: Case = (w, a, b, x: Real): Real => { w.view[1] = a; return w.i32[4]; };
export const subarray: Case = (w, a, b, x: Real): Real => { const part = w.u16.subarray(a, b); if (part.length > 0) part[0] = 1; return part.length + w.f64.subarray(a).length; };
export const fill: Case = (w, a, b, x: Real): Real => { w.u8.fill(x, a, b); w.i16.fill(a, b); w.f32.fill(x, a, b); w.f64.fill(x, b, a); w.view.fill(a + b); return 0; };
export const longFill: Case = (w, a, b, x: Real): Real => { w.rows[1].fill(a, b & 15, 690); return 0; };
export const copyWithin: Case = (w, a, b, x: Real): Real => { w.i32.copyWithin(a, b); w.u8.copyWithin(b, a, 40); return 0; };
export const set: Case = (w, a, b, x: Real): Real => { w.i32.set(w.view, a & 7); w.u16.set(w.table); w.u8.set(w.u8.subarray(2, 30), b & 7); return 0; };

// Objects and functions
export const fieldsAreCopiedBack: Case = (w, a, b, x: Real): Real => { w.count = a; w.share += x > 0 ? 0.25 : 1; w.flag = !w.flag; return w.share; };
const tally = { calls: 0 };
const PRIMES = Int32Array.of(2, 3, 5, 7);
const SQUARE_OF_THREE = [3].map((n) => n * n)[0];
export const constants: Case = (w, a, b, x: Real): Real => { tally.calls = a; return PRIMES[tally.calls & 3] + SQUARE_OF_THREE; };
const enum Size { Small = 2, Large = Small << 3 }
export const enums: Case = (w, a, b, x: Real): Real => Size.Large * a + Size.Small;
export const overriddenMethods: Case = (w, a, b, x: Real): Real => w.shapes[a & 3].area(b & 255);
export const optionalMethod: Case = (w, a, b, x: Real): Real => { const shape = w.shapes[a & 3]; return shape.corners ? shape.corners() : -1; };
const twice = (step: Step, value: number): number => step(step(value, 3), 4);
const flip = (value: number, by: number): number => value ^ by;
export const functionValues: Case = (w, a, b, x: Real): Real => w.steps[a & 1](a, b) + twice(b > 0 ? flip : STEPS.add, a);
const firstOf = (exits: number): number => exits ^ 1;
const Maths = { min: (a: number, b: number): number => a ^ b };
export const namesOfIntrinsics: Case = (w, a, b, x: Real): Real => firstOf(a) + Maths.min(a, b);
/** @host */
function digits(w: World, value: number): number { return String(value).length + w.count++; }
export const host: Case = (w, a, b, x: Real): Real => { w.count = a & 255; return digits(w, b) + w.count; };
