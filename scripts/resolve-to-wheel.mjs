// The wheel's command loads this first, so that a user's module can import 'pacman-gym' with no npm package. It then
// gets the very copy that the command runs, which is where its ids and observations must be registered.
import module from 'node:module';

/** @type {import('node:module').ResolveHook} */
export function resolve(specifier, context, nextResolve) {
  const isOurs = /^pacman-gym(\/|$)/.test(specifier);
  // A package can import itself by name, and this file lies in the wheel's.
  return nextResolve(specifier, isOurs ? { ...context, parentURL: import.meta.url } : context);
}

const { registerHooks } = /** @type {{ registerHooks?: (hooks: object) => void }} */ (module);
if (registerHooks) registerHooks({ resolve });
// Before Node 22.15, hooks run in a thread of their own, which loads this file again.
else if (!import.meta.url.endsWith('?hooks')) module.register(`${import.meta.url}?hooks`);
