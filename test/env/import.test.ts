import { execFileSync } from 'node:child_process';

/** Every module that importing `name` loads. The hook runs on a thread of its own, so it writes as it goes. */
function modulesOf(name: string): string {
  const hook = `
    import { writeSync } from 'node:fs';
    export async function resolve(specifier, context, next) {
      const found = await next(specifier, context);
      // This package has other files for browsers, which test/env/render/browser.test.ts bundles.
      if (!context.parentURL?.includes('/@exodus/bytes/')) writeSync(1, found.url + '\\n');
      return found;
    }`;
  const script = `
    import { register } from 'node:module';
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    await import('${name}');`;
  return execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
}

test("import 'pacman-gym' loads neither TF.js, ZeroMQ nor anything of Node's", () => {
  const modules = modulesOf('pacman-gym');
  expect(modules).toContain('node_modules/seedrandom/');
  expect(modules).not.toMatch(/@tensorflow|zeromq|^node:/m);
});
