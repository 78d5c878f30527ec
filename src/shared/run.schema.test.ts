import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

test('the published JSON Schema is the one that the run schema gives', () => {
  const generated = execFileSync(process.execPath, ['--import', 'tsx', 'scripts/run-schema.ts'], { encoding: 'utf8' })
  expect(readFileSync('docs/run.schema.json', 'utf8') === generated, 'Regenerate it with `npm run schema`').toBe(true)
})
