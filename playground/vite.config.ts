import { defineConfig } from 'vite';

// The gym loads its algorithms on demand, and its browser entry has two of them anyway.
const rolldownOptions = { checks: { ineffectiveDynamicImport: false } };

export default defineConfig({
  // Relative addresses let the built folder be hosted anywhere.
  base: './',
  cacheDir: '../.cache/vite',
  worker: { format: 'es', rolldownOptions: { ...rolldownOptions, output: { comments: false } } },
  server: {
    host: '127.0.0.1',
    port: 1234,
    strictPort: true,
    fs: { allow: ['.', '../dist/env', '../dist/agents', '../agents/shipped', '../.cache/vite'] },
  },
  build: {
    outDir: '../dist/playground',
    emptyOutDir: true,
    rolldownOptions,
    // The Content-Security-Policy allows no data: addresses.
    assetsInlineLimit: 0,
    // TF.js is one large chunk, fetched only when a network is needed.
    chunkSizeWarningLimit: 2500,
    reportCompressedSize: false,
    license: { fileName: 'licenses.txt' },
  },
});
