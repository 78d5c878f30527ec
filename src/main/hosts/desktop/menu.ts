// The menu bar: the command table, the recent sessions, and what every Mac app has.
import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron'
import { commands, type Command, type CommandId } from '../../../shared/commands'
import type { SessionSummary } from '../../../shared/session'
import type { Workbench } from '../../workbench/service'
import type { AppWindow } from './window'

const RECENT = 10
const LINE: Item = { type: 'separator' }
const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }))

export function keepMenu(workbench: Workbench, window: AppWindow): void {
  const itemsOf = (menu: Command['menu']): Item[] =>
    (Object.entries(commands) as [CommandId, Command][])
      .filter(([, command]) => command.menu === menu)
      .flatMap(([id, { label, shortcut, startsGroup }]) => [
        ...(startsGroup ? [LINE] : []),
        { id, label, accelerator: shortcut, click: () => window.tell('command', id) },
      ])

  function build(sessions: SessionSummary[]): void {
    const recent = sessions
      .filter(({ problem }) => !problem)
      .slice(0, RECENT)
      .map(({ id, name }) => ({
        label: name.replaceAll('&', '&&'), // A single one would mark a shortcut.
        click: () => window.tell('showSession', { sessionId: id }),
      }))
    const openRecent: Item = { label: 'Open Recent', enabled: recent.length > 0, submenu: recent }
    const file = itemsOf('File').flatMap((item) => (item.id === 'open' ? [item, openRecent] : item))
    const macOnly = process.platform === 'darwin' ? [...roles('services', 'hide', 'hideOthers', 'unhide'), LINE] : []
    const zoom = roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen')
    const bar: Item[] = [
      { label: app.name, submenu: [{ role: 'about' }, LINE, ...itemsOf('app'), LINE, ...macOnly, { role: 'quit' }] },
      { label: 'File', submenu: [...file, LINE, { role: 'close' }] },
      { role: 'editMenu' },
      { label: 'View', submenu: [...itemsOf('View'), LINE, ...zoom] },
      { label: 'Study', submenu: itemsOf('Study') },
      { role: 'windowMenu' },
    ]
    Menu.setApplicationMenu(Menu.buildFromTemplate(bar))
    app.dock?.setMenu(Menu.buildFromTemplate(recent))
  }

  build(workbench.calls.listSessions())
  workbench.on('sessions', build)
}
