// Opens the built workbench: in Electron, or in the browser where Electron's binary cannot be had or has no screen.
import { spawn, spawnSync } from 'node:child_process'
import { ELECTRON_INSTALLER, electronBinary } from './electron-binary.js'

const hasScreen = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)

if (hasScreen && !electronBinary()) {
  console.error('Fetching Electron…')
  spawnSync(process.execPath, [ELECTRON_INSTALLER], { stdio: ['ignore', 'inherit', 'ignore'], timeout: 600_000 })
}

const electron = hasScreen && electronBinary()
if (!electron) {
  const cause = hasScreen ? 'Electron could not be fetched' : 'There is no screen for Electron'
  console.error(`${cause}, so the workbench is served to a browser.`)
}

// Some editors' terminals set this variable, which turns Electron into plain Node.
const { ELECTRON_RUN_AS_NODE, ...env } = process.env
const serve = ['out/main/cli.js', 'serve', ...(hasScreen ? ['--open'] : [])]
const workbench = spawn(electron || process.execPath, electron ? ['.'] : serve, { stdio: 'inherit', env })
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => workbench.kill(signal))
workbench.on('exit', (status) => process.exit(status ?? 1))
