// Gives Node as much of a page as React and recharts need to draw. They look for one as they load, so import this first.
import { parseHTML } from 'linkedom'

const { window, document } = parseHTML('<html><body></body></html>')

Object.assign(globalThis, {
  window,
  document,
  getComputedStyle: () => ({}),
  requestAnimationFrame: setImmediate,
  cancelAnimationFrame: clearImmediate,
})
