// Each construct that does not compile. A case's error names its line, or the one above, and says what the comment there does.
/* eslint-disable */
type Case = (w: World, a: number, b: number, x: Real) => Real;
export const fractionInInteger: Case = (w, a, b, x: Real): Real => { let n = a; n += x; return n; }; // a fraction as an integer
export const fractionAsIndex: Case = (w, a, b, x: Real): Real => w.u8[a / 2]; // a fraction as an integer
export const roundedAsInteger: Case = (w, a, b, x: Real): Real => w.shapes[0].area(Math.round(x)); // a fraction as an integer
export const negationAsInteger: Case = (w, a, b, x: Real): Real => w.shapes[0].area(-a); // a fraction as an integer
export const hugeLiteral: Case = (w, a, b, x: Real): Real => { let hash = 0x811c9dc5; return hash++; }; // beyond 32 bits
export const fractionRemainder: Case = (w, a, b, x: Real): Real => x % 2; // the operator %
export const power: Case = (w, a, b, x: Real): Real => a ** b; // the operator **
export const looseEquality: Case = (w, a, b, x: Real): Real => Number(a == b); // the operator ==
export const logicalAssignment: Case = (w, a, b, x: Real): Real => (a ||= b); // the operator ||
export const unaryPlus: Case = (w, a, b, x: Real): Real => +w.flag; // the unary operator +
export const booleanAsNumber: Case = (w, a, b, x: Real): Real => (w.flag as unknown as number) + 1; // a boolean as a number
export const mixedEquality: Case = (w, a, b, x: Real): Real => Number((a && w.flag) === 0); // between a truth
export const nullOrUndefined: Case = (w, a, b, x: Real): Real => Number(w.noShape === undefined); // null or undefined
export const absentElement: Case = (w, a, b, x: Real): Real => w.u8[a] ?? 3; // as if it could be absent
export const integerAsOptional: Case = (w, a, b, x: Real): Real => (b > 0 ? a : null) ?? 1; // as a integer?
export const sameView: Case = (w, a, b, x: Real): Real => Number(w.view === w.i32); // between a Int32Array
export const sameFunction: Case = (w, a, b, x: Real): Real => Number(w.steps[0] === w.steps[1]); // between a Step
export const optionalChain: Case = (w, a, b, x: Real): Real => w.noShape?.area(1) ?? 0; // the operator ?.
export const allocation: Case = (w, a, b, x: Real): Real => new Int32Array(3).length; // this expression
export const objectLiteral: Case = (w, a, b, x: Real): Real => ({ a }).a; // this expression
export const text: Case = (w, a, b, x: Real): Real => 'abc'.length; // this expression
export const closure: Case = (w, a, b, x: Real): Real => ((n: number) => n + a)(b); // a function inside another
export const random: Case = (w, a, b, x: Real): Real => Math.random(); // this call
export const sine: Case = (w, a, b, x: Real): Real => Math.sin(x); // this library function
export const arrayMethod: Case = (w, a, b, x: Real): Real => w.u8.indexOf(a); // this method
export const listMethod: Case = (w, a, b, x: Real): Real => w.pair.indexOf(a); // the property "indexOf"
export const mixedSet: Case = (w, a, b, x: Real): Real => { w.u8.set(w.i32); return 0; }; // a Int32Array as a Uint8Array
export const listWrite: Case = (w, a, b, x: Real): Real => ((w.nested[0] as number[])[0] = a); // a change to a list
export const objectWrite: Case = (w, a, b, x: Real): Real => { (w as { noShape: Shape | null }).noShape = w.shapes[0]; return 0; }; // an assignment to this
export const lengthWrite: Case = (w, a, b, x: Real): Real => ((w.nested[0] as number[]).length = 0); // an assignment to this
const SCRATCH = new Int32Array(4);
const clear = (array: Int32Array): number => (array[0] = 0); // a write to a module's own array
export const moduleArrayWrite: Case = (w, a, b, x: Real): Real => clear(a > 0 ? w.i32 : SCRATCH);
let counter = 0;
export const moduleVariable: Case = (w, a, b, x: Real): Real => counter++; // neither a local
export const varDeclaration: Case = (w, a, b, x: Real): Real => { var n = a; return n; }; // neither const nor let
export const noInitializer: Case = (w, a, b, x: Real): Real => { let n: number; n = a; return n; }; // a variable with no value
export const arrayPattern: Case = (w, a, b, x: Real): Real => { const [first] = w.pair; return first; }; // an array pattern
export const switchStatement: Case = (w, a, b, x: Real): Real => { switch (a) { default: return 1; } }; // this statement
export const labelledBreak: Case = (w, a, b, x: Real): Real => { outer: for (;;) break outer; return 0; }; // this statement
export const throwStatement: Case = (w, a, b, x: Real): Real => { throw a; }; // this statement
const withDefault = (n = 3): number => n; // a default or a rest
export const defaultParameter: Case = (w, a, b, x: Real): Real => withDefault(a);
const counted = (sized: { count: number }): number => sized.count;
export const lookalike: Case = (w, a, b, x: Real): Real => counted(w); // a World
const clock = { get now(): number { return Date.now(); } };
export const getter: Case = (w, a, b, x: Real): Real => clock.now; // a getter
const sizeOf = (array: Uint8Array | Float32Array): number => array.length; // the type
export const eitherArray: Case = (w, a, b, x: Real): Real => sizeOf(w.u8);
export const shadowedMath: Case = (w, a, b, x: Real): Real => { const Math = w.shapes[0]; return Math.area(x); }; // a fraction as an integer
