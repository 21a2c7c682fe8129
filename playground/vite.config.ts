import { defineConfig, type Plugin } from 'vite';

const WORKER_ADDRESS = /(?<=new Worker\()new URL\('([^']+)', import\.meta\.url\)/;

/** Vite bundles a worker apart, with a second copy of TF.js and the gym. As a chunk, it shares the page's. */
const workerAsChunk: Plugin = {
  name: 'worker-as-chunk',
  apply: 'build',
  enforce: 'pre',
  transform: {
    filter: { id: /\.ts$/, code: WORKER_ADDRESS },
    handler(code, importer) {
      return code.replace(
        WORKER_ADDRESS,
        (_, id: string) => `import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: 'chunk', id, importer })}`,
      );
    },
  },
};

export default defineConfig({
  // Relative addresses let the built folder be hosted anywhere.
  base: './',
  cacheDir: '../.cache/vite',
  plugins: [workerAsChunk],
  server: {
    host: '127.0.0.1',
    port: 1234,
    strictPort: true,
    fs: {
      allow: [
        '.',
        '../dist/env',
        '../dist/evaluation',
        '../dist/agents',
        '../agents/shipped',
        '../.cache/vite',
      ],
    },
  },
  build: {
    outDir: '../dist/playground',
    emptyOutDir: true,
    // Both warn only of a few small chunks: the gym loads algorithms on demand that its browser entry has anyway.
    rolldownOptions: { checks: { ineffectiveDynamicImport: false, ineffectiveChunkOptimization: false } },
    // Preloading needs a document, which the worker lacks.
    modulePreload: false,
    // The Content-Security-Policy allows no data: addresses.
    assetsInlineLimit: 0,
    // TF.js is one large chunk, fetched only when a network is needed.
    chunkSizeWarningLimit: 1200,
    reportCompressedSize: false,
    license: { fileName: 'licenses.txt' },
  },
});
