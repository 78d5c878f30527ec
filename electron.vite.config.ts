import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

export default defineConfig({
  main: {
    build: {
      // The command line and `serve` run these same files under plain Node.
      target: 'node20.19',
      rolldownOptions: {
        input: {
          desktop: 'src/main/hosts/desktop/main.ts',
          cli: 'src/main/hosts/cli/main.ts',
          engine: 'src/main/workbench/engine-main.ts',
        },
        // Chunks lie beside the entries, so that any module finds the package's root two folders up.
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    // A sandboxed preload must be CommonJS.
    build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: 'index.cjs' } } },
  },
  renderer: { plugins: [react()], build: { minify: true, chunkSizeWarningLimit: 2000 } },
})
