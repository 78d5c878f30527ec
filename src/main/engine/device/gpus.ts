// Which GPUs this process could use, found without starting a driver. What is remembered of a machine goes by this,
// since nodes that share a home may have the same processor and different GPUs, and a job may be given none.
import { accessSync, constants, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** They choose among the drivers or the GPUs. */
const VARIABLES = ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES', 'MESA_VK_DEVICE_SELECT', 'DRI_PRIME', 'CUDA_VISIBLE_DEVICES']

function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read()
  } catch {
    return fallback
  }
}

/** Linux lists them. A Mac's GPU is part of its processor, and so is known by that. */
export function gpusPresent(root = '/'): string[] {
  const namesIn = (folder: string): string[] => orElse(() => readdirSync(join(root, folder)).sort(), [])
  const textOf = (file: string): string => orElse(() => readFileSync(join(root, file), 'utf8').trim(), '')
  const isUsable = (device: string): boolean =>
    orElse(() => accessSync(join(root, device), constants.R_OK | constants.W_OK) === undefined, false)

  const rendering = namesIn('dev/dri')
    .filter((name) => name.startsWith('renderD') && isUsable(`dev/dri/${name}`))
    .map((name) => ['vendor', 'device'].map((id) => textOf(`sys/class/drm/${name}/device/${id}`)).join(':'))
  const nvidia = namesIn('proc/driver/nvidia/gpus').flatMap((bus) => {
    const information = textOf(`proc/driver/nvidia/gpus/${bus}/information`)
    const [model, minor] = [/^Model:\s*(.*)$/m, /^Device Minor:\s*(\d+)/m].map((line) => line.exec(information)?.[1])
    return isUsable(`dev/nvidia${minor}`) ? (model ?? 'NVIDIA') : []
  })
  const chosen = VARIABLES.filter((name) => name in process.env).map((name) => `${name}=${process.env[name]}`)
  return [...rendering, ...nvidia, ...chosen]
}
