// Files on their way in and out. Where one goes, and how it is chosen, is the host's business.
import { createHash } from 'node:crypto'
import type { Content, CallResult } from '../../shared/contract'
import { homePath } from '../files/home'
import { runFile } from '../store/run-file'
import type { Chunks } from '../files/output'
import { seal } from '../store/session-file'
import { store } from '../files/stored'
import { consult } from './consult'
import { recordAt, type Handlers, type WorkbenchContext } from './context'
import { withOverlaid } from './overlaid'
import { tensorChunks } from './tensor-chunks'

export interface Host {
  choosePath: Handlers['choosePath']
  /** `make` is called only if there is somewhere for its chunks to go. */
  saveFile(name: string, make: () => Promise<Chunks>): Promise<CallResult<'saveFile'>>
}

export function fileCalls(
  context: WorkbenchContext,
  host: Host,
): Pick<Handlers, 'choosePath' | 'uploadFile' | 'saveFile'> {
  return {
    choosePath: host.choosePath,
    uploadFile({ name, bytes }) {
      const path = homePath('uploads', createHash('sha256').update(bytes).digest('hex').slice(0, 16), fileName(name))
      store(path, bytes)
      return path
    },
    saveFile: ({ name, content }) => host.saveFile(fileName(name), () => chunksOf(context, content)),
  }
}

/** Any text, such as a session's name, as the name of one visible file. Its end is kept for the extension. */
function fileName(text: string): string {
  return Array.from(text)
    .slice(-60)
    .join('')
    .replace(/^\.|[/\\:\p{Cc}]/gu, '-')
}

async function chunksOf(context: WorkbenchContext, content: Content): Promise<Chunks> {
  switch (content.kind) {
    case 'bytes':
      return [content.bytes]
    case 'session':
      return [seal(withOverlaid(context.sessions, content.sessionId))]
    case 'run': {
      const { run, trials } = recordAt(context, content)
      return runFile(run, trials)
    }
    default:
      return tensorChunks(recordAt(context, content).run, content, (part, onPiece) =>
        consult(context, content, 'tensorFile', part, { onPiece }),
      )
  }
}
