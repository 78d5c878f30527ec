// All that the window can ask of the workbench, and all that it is told. `connect` in client.ts speaks it.
import { z } from 'zod'
import type { CommandId } from './commands'
import { comparedSchema, type Comparison } from './comparison'
import { drawingSchema, tensorRequestSchema, type Picture } from './exports'
import { adapterRangeSchema, headSchema, type AdapterOff, type Attention } from './locate'
import type { Preflight, Problem } from './preflight'
import type { Progress } from './progress'
import { choiceQuestionSchema, questionSourceSchema, type Question } from './question'
import type { PlacedRecipe } from './recipe'
import { idSchema, sessionFieldsSchema } from './session'
import type { RunRecord, Session, SessionChange, SessionSummary, TrashedSession } from './session'
import { settingsSchema, type Settings } from './settings'
import { placedStudySchema, type PlacedStudy } from './study'
import { sweepCallSchemas, type SweepResults } from './sweep'
import { trainingRequestSchema, type Training, type TrainingPreview } from './training'
import { basisSchema, type Projection } from './activation-views'
import { settingSchema, type Imported } from './steering-setting'
import { type Texts, writingRequestSchema } from './texts'
import { lensRequestSchema, type DirectionTokens, type Lens } from './token-readings'
import type { Replies, Trial } from './trial'

const nothing = z.undefined()
const path = z.string().min(1)
const layer = z.int().min(0)
const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array)
const upload = z.object({ name: z.string().min(1), bytes })
const ofSession = z.object({ sessionId: idSchema })
const ofRun = ofSession.extend({ runId: idSchema })
const windowStateKey = z.string().regex(/^[\w-]{1,100}$/)

/** What can be saved as a file. */
const contentSchema = z.union([
  z.object({ kind: z.literal('bytes'), bytes }),
  ofSession.extend({ kind: z.literal('session') }),
  ofRun.extend({ kind: z.literal('run') }), // JSON
  ofRun.and(tensorRequestSchema),
])
export type Content = z.infer<typeof contentSchema>

/** Each call's one argument, which the main process checks. */
export const callSchemas = {
  // Studies. A relative path starts from `folder`, or else from `about().folder`.
  about: nothing,
  listPresets: nothing,
  readStudy: z.object({ source: path }), // a study file or a preset's name
  readQuestions: z.object({ source: questionSourceSchema, folder: z.string() }),
  preflight: z.object({ study: z.unknown(), folder: z.string() }), // a malformed study comes back as a problem

  // Sessions save themselves. Every change reaches every window as `sessionChanged`, the caller's included.
  listSessions: nothing,
  getSession: ofSession,
  createSession: z.object({ placed: placedStudySchema, name: z.string().optional(), preset: z.string().optional() }),
  updateSession: ofSession.extend({ fields: sessionFieldsSchema.partial() }),
  editNotes: ofSession.extend({ before: z.string(), after: z.string() }), // merged with what others wrote since `before`
  duplicateSession: ofSession,
  deleteSession: ofSession,
  listTrash: nothing,
  restoreSession: ofSession, // from the trash
  openFile: z.union([z.object({ path }), upload]), // a session, run or study file becomes a new session; nothing runs

  compareRuns: comparedSchema, // read afresh at each call; a session that has been deleted is passed over

  // Files that have moved. `path` is a folder that the user points to. A run's models are checked by their hashes.
  listMissingFiles: ofRun.partial({ runId: true }),
  locateFiles: ofRun.partial({ runId: true }).extend({ path }),

  // Long work returns at once, and is followed through `jobs` and `jobEnded`. The audit is a run whose study asks for it.
  startRun: ofSession.extend({ sample: z.int().min(1).optional() }), // `sample` makes it a quick study
  startTrials: ofRun.extend({ settings: z.array(settingSchema).max(10_000) }), // the heat map; sliders go ahead of it
  startLocate: ofRun, // the study's `locate`, on a run that has ended; results arrive as patches to the run
  listJobs: nothing,
  cancelJob: z.object({ jobId: idSchema }),

  // Building a lock. One training is followed at a time, and is remembered across restarts. `cancelJob` pauses it.
  readRecipe: z.object({ source: path }), // a recipe file, or the name of a bundled one
  previewLock: trainingRequestSchema.extend({ recipe: z.unknown() }).partial({ out: true }),
  startTraining: trainingRequestSchema.partial({ out: true }), // or resumes it; with no `out`, in a new folder of the home
  getTraining: nothing,
  closeTraining: nothing, // a finished lock stays on disk, and an unfinished one is stopped and deleted
  listPausedTrainings: nothing, // starting another sets a paused one aside
  discardTraining: z.object({ out: path }), // one of those

  ...sweepCallSchemas,

  // Short work on a run's models waits for a run in progress. A newer call of the same name drops an older one, which
  // rejects with `Cancelled`. A setting that the run or its trials already hold returns at once.
  trySetting: ofRun.extend({ setting: settingSchema, sample: z.boolean().optional() }),
  askQuestion: ofRun.extend({
    question: choiceQuestionSchema.pick({ question: true, options: true }).strip(),
    setting: settingSchema.optional(),
  }),
  writeTexts: ofRun.extend({ ...writingRequestSchema.shape, requestId: z.string() }), // streams as `texts` events
  stopWriting: nothing, // the call that is writing rejects with `Cancelled`
  projectActivations: ofRun.extend({ layer, basis: basisSchema }),
  readAttention: ofRun.extend({ ...headSchema.shape, question: z.int().min(0) }),
  switchOffAdapter: ofRun.extend({ range: adapterRangeSchema }),
  readDirectionTokens: ofRun.extend({ layer }),
  readLens: ofRun.extend({ asked: lensRequestSchema }),
  readDirections: ofRun.extend({ layer, from: z.union([ofRun, z.object({ path })]) }), // to steer this run with
  readActivations: ofRun.extend({ layer, cell: z.string() }), // arrives as `activations` events, before the call returns

  readPrompts: ofRun.extend({ question: z.int().min(0) }), // needs only tokenizers, so it waits for no run

  // What the window keeps in the home for its next opening, and checks when it reads it back. Null is nothing.
  getWindowState: z.object({ key: windowStateKey }),
  setWindowState: z.object({ key: windowStateKey, value: z.json() }),

  getSettings: nothing,
  setSettings: settingsSchema,
  cacheSize: nothing,
  clearCache: nothing,

  // Files. The client's `save`, `place` and `open` wrap what differs by host.
  choosePath: z.object({ kind: z.enum(['file', 'folder']), title: z.string() }), // a native dialog: desktop only
  listFolder: z.object({ path: z.string(), hidden: z.boolean().optional() }), // for a picker of the window's own
  uploadFile: upload,
  saveFile: z.object({ name: z.string().min(1), content: contentSchema }),
  convertFigure: drawingSchema,
}

/** A file or folder, and the field of the study that names it. */
export interface StudyFile {
  field: string
  path: string
}

interface Results extends SweepResults {
  about: { version: string; folder: string; defaultMemoryGb: number }
  listPresets: (PlacedStudy & { name: string; title: string; description: string; downloadBytes: number })[]
  readStudy: PlacedStudy
  readQuestions: Question[]
  preflight: Preflight
  listSessions: SessionSummary[] // the most recently changed first
  listTrash: TrashedSession[] // the last deleted first
  getSession: Session
  createSession: Session
  duplicateSession: Session
  openFile: Session
  compareRuns: Comparison
  listMissingFiles: { ofRun: StudyFile[]; ofStudy: StudyFile[] }
  locateFiles: StudyFile[] // those that were found, at their new paths
  startRun: { job: Job; record: RunRecord }
  startTrials: Job
  startLocate: Job
  listJobs: Job[]
  readRecipe: PlacedRecipe
  previewLock: TrainingPreview
  startTraining: Job
  getTraining: Training | null
  listPausedTrainings: Training[]
  trySetting: Trial
  askQuestion: Replies
  writeTexts: Texts
  projectActivations: Projection
  readAttention: Attention
  switchOffAdapter: AdapterOff
  readDirectionTokens: DirectionTokens[]
  readLens: Lens[]
  readDirections: Imported[]
  readPrompts: Record<string, string> // by cell
  getWindowState: unknown
  getSettings: Settings
  cacheSize: number // bytes
  choosePath: string | null
  listFolder: { path: string; parent: string | null; entries: { name: string; path: string; isFolder: boolean }[] }
  uploadFile: string
  saveFile: { url?: string } | null
  convertFigure: Picture
}

export type CallName = keyof typeof callSchemas
export type CallResult<Name extends CallName> = Name extends keyof Results ? Results[Name] : void
export type Calls = {
  [Name in CallName]: (typeof callSchemas)[Name] extends z.ZodUndefined
    ? () => Promise<CallResult<Name>>
    : (argument: z.input<(typeof callSchemas)[Name]>) => Promise<CallResult<Name>>
}

export interface Job {
  id: string
  /** `opening` comes before the first short work on a run whose models the engine does not hold. `mapping` is Locate, and `locating` looks for moved files. */
  kind: 'run' | 'trials' | 'mapping' | 'opening' | 'locating' | 'training' | 'sweep'
  /** A training or a sweep belongs to no session. */
  sessionId?: string
  runId?: string
  /** Null while it waits its turn. */
  progress: Progress | null
}

export interface Events {
  /** Fold it in with `applyChange`. `getSession` holds every change that was sent before its answer. */
  sessionChanged: { sessionId: string; change: SessionChange }
  sessions: SessionSummary[]
  /** Every job that is running or waiting, whenever one starts, moves on or ends. */
  jobs: Job[]
  jobEnded: { job: Job; outcome: 'finished' | 'cancelled' | 'failed'; error?: Problem; seconds: number }
  training: Training | null
  /** Whatever it was doing fails too. The next call starts another. */
  engineDied: { message: string }
  /** `rows` is [questions, hidden], from question `first` on. */
  activations: { runId: string; layer: number; cell: string; first: number; hidden: number; rows: Float32Array }
  /** All that a call of `writeTexts` has written so far. */
  texts: { requestId: string; texts: Texts }
  /** From the desktop's menus. */
  command: CommandId
  /** The desktop asks for a session to be shown: a recent one, or a file opened from the Finder. */
  showSession: { sessionId: string }
  /** Something failed that no call was waiting for, such as saving a session. */
  problem: Problem
  /** A run's models have been opened again, and their passes differ from those of a new run. */
  caveat: { message: string }
  /** The browser has lost `lockbench serve`. */
  disconnected: { message: string }
}
