// Scripts that drive the app as the journeys do, but are not tests: `npm run screenshot` and `npm run bench:window`.
import { defineConfig } from '@playwright/test'
import journeys from '../playwright.config'

export default defineConfig(journeys, {
  testDir: '..',
  testMatch: ['e2e/screenshot.ts', 'bench/window.ts'],
  outputDir: '../test-results',
  timeout: 600_000,
})
