// What no build can decide. Each case throws an error that names its line, and says what its comment does.
/* eslint-disable */
type Case = (w: World, a: number, b: number, x: Real) => Real;

// Every program throws at these.
export const remainderByZero: Case = (w, a, b, x: Real): Real => a % (b - b); // a remainder by zero
export const setPastTheEnd: Case = (w, a, b, x: Real): Real => { w.view.set(w.i32); return 0; }; // a source that does not fit

// Only a checked program does at these.
export const readPastAView: Case = (w, a, b, x: Real): Real => w.view[5]; // checked: an index out of range
export const negativeIndex: Case = (w, a, b, x: Real): Real => (w.i32[a - a - 1] = 0); // checked: an index out of range
export const readPastAList: Case = (w, a, b, x: Real): Real => w.shapes[4].area(1); // checked: an index out of range
export const indexPast32Bits: Case = (w, a, b, x: Real): Real => w.u8[(a | 2 ** 30) * 4]; // checked: no 32-bit integer
export const overflowInVariable: Case = (w, a, b, x: Real): Real => { let n = 2 ** 31 - 1; n++; return n; }; // checked: no 32-bit integer
export const overflowInArgument: Case = (w, a, b, x: Real): Real => w.shapes[0].area((a | 2 ** 31) >>> 0); // checked: no 32-bit integer
export const overflowInField: Case = (w, a, b, x: Real): Real => { w.count = (a | 2 ** 30) * 4; return 0; }; // checked: no 32-bit integer
export const minusZeroInVariable: Case = (w, a, b, x: Real): Real => { let n = (a - a) * -1; return n++; }; // checked: no 32-bit integer
export const cancellingProducts: Case = (w, a, b, x: Real): Real => { const big = a | 2 ** 30; return big * big + 1 - big * big; }; // checked: beyond 2^52
interface Coloured extends Shape { readonly colour: number }
export const wrongCast: Case = (w, a, b, x: Real): Real => (w.shapes[0] as Coloured).colour; // checked: a value that is absent
export const nullObject: Case = (w, a, b, x: Real): Real => w.noShape!.area(1); // checked: a value that is absent
export const nullNumber: Case = (w, a, b, x: Real): Real => w.none! + 1; // checked: a value that is absent
