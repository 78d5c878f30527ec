import { defineConfig } from '@playwright/test'

// e2e/launch.ts starts the built app for each journey: in Electron where its binary is present, and else in Chromium.
export default defineConfig({
  testDir: 'e2e',
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: { actionTimeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
})
