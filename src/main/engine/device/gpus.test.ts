import { expect, test } from 'vitest'
import { writeFiles } from '../../../../fixtures/support'
import { gpusPresent } from './gpus'

const card = (bus, model, minor) => ({
  [`proc/driver/nvidia/gpus/${bus}/information`]: `Model: \t\t ${model}\nIRQ: 9\nDevice Minor: \t ${minor}\n`,
})

test('the GPUs that are present are those whose devices this process has', () => {
  const root = writeFiles({
    ...card('0000:01:00.0', 'NVIDIA A100', 0),
    ...card('0000:02:00.0', 'NVIDIA H100', 1),
    'dev/nvidia1': '',
    'dev/dri/card0': '',
    'dev/dri/renderD128': '',
    'sys/class/drm/renderD128/device/vendor': '0x1002\n',
    'sys/class/drm/renderD128/device/device': '0x740f\n',
  })
  expect(gpusPresent(root)).toEqual(['0x1002:0x740f', 'NVIDIA H100', ...gpusPresent(writeFiles({}))])
})
