// Preloaded into each of a command's processes, to leave its peak memory in a file even if it is killed.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

const note = () =>
  writeFileSync(join(process.env.PEAKS, String(process.pid)), String(process.resourceUsage().maxRSS * 1024))
setInterval(note, 250).unref()
process.on('exit', note)
