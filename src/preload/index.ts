// The bridge: bytes to and from the main process, and the path of a dropped file.
import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Bridge } from '../shared/client'

const bridge: Bridge = {
  send: (bytes) => ipcRenderer.send('lockbench', bytes),
  onMessage: (listener) => void ipcRenderer.on('lockbench', (_, bytes: Uint8Array) => listener(bytes)),
  pathOf: (file) => webUtils.getPathForFile(file),
}

contextBridge.exposeInMainWorld('lockbench', bridge)
