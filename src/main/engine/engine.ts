// The engine: answers from the cache what it can, and runs the rest in waves.
import { setImmediate } from 'node:timers/promises'
import type { Device, Settings } from '../../shared/settings'
import { digest } from '../files/file-hash'
import type { Model } from '../checkpoint/model'
import { describe } from './architectures'
import { sizeOfPiece, workFor } from './cost/work'
import { decodePasses } from './decoding/decode-passes'
import { readEveryToken } from './decoding/every-token'
import { Blocks } from './device/blocks'
import { cacheMemoryBytes, planMemory, planTraining } from './device/budget'
import { DeviceChooser } from './device/device'
import { demandOf, wavesOf } from './device/scheduler'
import { stopIfCancelled } from './device/stop'
import { gradientsOf, type TrainingResources } from './gradients/gradients'
import { lossesOf } from './gradients/losses'
import type { Batch, Engine, HookPoint, Tracker, Logits, Pass } from './pass'
import { joined } from './rows/matrices'
import { type Piece, piecesOf } from './rows/prefix-tree'
import { type Branch, branchesOf, finalOutput } from './scoring/branch'
import { Cache } from './scoring/cache'
import { columnsOf, editsKey } from './scoring/edit'
import { readOut } from './scoring/ends'
import { attentionOf, type Inspect, residualsOf } from './scoring/inspect'
import { unembed } from './scoring/unembed'
import { Vocabulary } from './scoring/vocabulary'
import { runWave } from './scoring/wave'

/** Part of every cache key. Raise it with any change to the engine's arithmetic. */
const ENGINE_VERSION = 1
const LETTER_MASS_PROMPTS = 16

const lettersOf = ({ prompts }: Pass, piece: Piece): number[][] =>
  piece.prompts.map((prompt) => prompts[prompt].letters)

/** Seven digits are all that a float32 is good for. */
const shortened = (logit: number): number => Number(logit.toPrecision(7))

export function createEngine(settings: Settings): Engine {
  const cache = new Cache({ diskBytes: settings.cacheGb * 1e9, memoryBytes: cacheMemoryBytes(settings) })
  const blocks: Record<Device, Blocks> = { cpu: new Blocks('cpu'), webgpu: new Blocks('webgpu') }
  const chooser = new DeviceChooser(settings)
  const vocabulary = new Vocabulary()
  let turn: Promise<unknown> = Promise.resolve()

  /** Concurrent runs crash on Metal, and would overrun the budget anywhere. */
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = turn.then(work).catch(async (error: unknown) => Promise.reject(await chooser.explain(error)))
    turn = result.catch(() => undefined)
    return result
  }

  async function keyOf(model: Model): Promise<string> {
    const { device } = await chooser.choose(model)
    return digest(`${ENGINE_VERSION} ${describe(model).precision} ${device}`, await model.fingerprint())
  }

  /** The blocks of the job's device, once the other's are out of its way. */
  async function blocksFor(model: Model): Promise<Blocks> {
    const { device } = await chooser.choose(model)
    await blocks[device === 'cpu' ? 'webgpu' : 'cpu'].releaseAll()
    return blocks[device]
  }

  async function run(passes: Branch[][], tracker: Tracker): Promise<void> {
    const model = passes.flat().at(0)?.model
    if (!model) return
    const own = await blocksFor(model)
    const plan = planMemory(describe(model), settings, own.device, demandOf(passes.flat()))
    vocabulary.releaseHead()
    for (const wave of wavesOf(passes, plan)) {
      await runWave(wave, { blocks: own, residentBlocks: plan.residentBlocks, cache }, tracker)
    }
  }

  async function score(
    passes: Pass[],
    tracker: Tracker,
    onScored?: (index: number, logits: Logits) => void,
  ): Promise<Logits[]> {
    const results = passes.map(({ prompts }): Logits => new Array(prompts.length))
    const uncached: Branch[][] = []
    for (const [index, pass] of passes.entries()) {
      await setImmediate() // Cached passes never wait, and a cancel must be heard.
      stopIfCancelled(tracker.signal)
      const { model, edits = [] } = pass
      const architecture = describe(model)
      const modelKey = await keyOf(model)
      const branchOf = branchesOf(pass, modelKey, [finalOutput(architecture)])
      const pieces = piecesOf(pass.prompts)
      let left = pieces.length
      if (left === 0) onScored?.(index, [])
      const branches = pieces.flatMap((piece): Branch[] => {
        const letters = lettersOf(pass, piece)
        const logitsKey = `${modelKey} ${piece.key} logits ${editsKey(architecture, edits, piece)} ${digest(JSON.stringify(letters))}`
        const record = (flat: Float32Array): void => {
          let at = 0
          piece.prompts.forEach((prompt, i) => (results[index][prompt] = letters[i].map(() => shortened(flat[at++]))))
          if (--left === 0) onScored?.(index, results[index])
        }
        const known = cache.get(logitsKey)
        if (known) {
          tracker.advance?.(workFor(architecture, sizeOfPiece(piece), edits), true)
          record(known)
          return []
        }
        const deliver = (last: Float32Array): void => {
          const flat = Float32Array.from(readOut(model, last, letters).flat())
          cache.set(logitsKey, flat)
          record(flat)
        }
        return [{ ...branchOf(piece), deliver }]
      })
      uncached.push(branches)
    }
    await run(uncached, tracker)
    return results
  }

  /** Hands over the whole site of each of `reads` at the last tokens, piece by piece. */
  async function read(
    pass: Pass,
    pieces: Piece[],
    reads: HookPoint[],
    { signal }: Tracker,
    take: (piece: Piece, last: Float32Array, read: number) => void,
  ): Promise<void> {
    const branchOf = branchesOf(pass, await keyOf(pass.model), reads)
    const branches = pieces.map((piece): Branch => ({ ...branchOf(piece), deliver: (last, i) => take(piece, last, i) }))
    await run([branches], { signal })
  }

  const activations: Engine['activations'] = async (pass, reads, tracker, visit) => {
    if (reads.length === 0) return
    const columns = reads.map((point) => columnsOf(describe(pass.model), point))
    await read(pass, piecesOf(pass.prompts), reads, tracker, (piece, last, index) => {
      const { start, width, stride } = columns[index]
      piece.prompts.forEach((prompt, i) =>
        visit(prompt, last.subarray(i * stride + start, i * stride + start + width), index),
      )
    })
  }

  async function inspect(how: Inspect, pass: Pass, layer: number, { signal }: Tracker): Promise<Float32Array[]> {
    const branchOf = branchesOf(pass, await keyOf(pass.model), [{ site: 'resid_post', layer }])
    const found = new Array<Float32Array>(pass.prompts.length)
    const branches = piecesOf(pass.prompts).map((piece) =>
      how({ ...branchOf(piece), deliver() {} }, (i, values) => (found[piece.prompts[i]] = values)),
    )
    await run([branches], { signal })
    return found
  }

  async function lens(pass: Pass, layer: number, tracker: Tracker): Promise<Logits> {
    const logits: Logits = new Array(pass.prompts.length)
    await read(pass, piecesOf(pass.prompts), [{ site: 'resid_post', layer }], tracker, (piece, last) => {
      const own = readOut(pass.model, last, lettersOf(pass, piece))
      piece.prompts.forEach((prompt, i) => (logits[prompt] = own[i].map(shortened)))
    })
    return logits
  }

  async function letterMass(pass: Pass, tracker: Tracker): Promise<number> {
    const { model, edits = [] } = pass
    const architecture = describe(model)
    const { hidden } = architecture
    const stride = Math.ceil(pass.prompts.length / LETTER_MASS_PROMPTS)
    const sampled = (prompt: number): boolean => prompt % stride === 0
    const sample = pass.prompts.filter((_, prompt) => sampled(prompt))
    const pieces = piecesOf(pass.prompts).filter(({ prompts }) => prompts.some(sampled))
    const edited = pieces.map((piece) => editsKey(architecture, edits, piece))
    const key = `${await keyOf(model)} letter mass ${digest(JSON.stringify(sample), ...edited)}`
    let mass = cache.get(key)
    if (!mass) {
      const rows: Float32Array[] = []
      await read(pass, pieces, [finalOutput(architecture)], tracker, (piece, last) =>
        piece.prompts.forEach((prompt, i) => {
          if (sampled(prompt)) rows[prompt / stride] = last.slice(i * hidden, (i + 1) * hidden)
        }),
      )
      const last = joined(rows)
      const { logs } = await vocabulary.logPartition(model, last, tracker.signal)
      const logits = readOut(
        model,
        last,
        sample.map(({ letters }) => letters),
      )
      const probabilities = logits.flatMap((row, i) => row.map((logit) => Math.exp(logit - logs[i])))
      mass = Float32Array.of(probabilities.reduce((a, b) => a + b) / sample.length)
      cache.set(key, mass)
    }
    return shortened(mass[0])
  }

  async function forTraining({ model }: Batch): Promise<TrainingResources> {
    const own = await blocksFor(model)
    return { blocks: own, vocabulary, planFor: (rows) => planTraining(describe(model), settings, own.device, rows) }
  }

  const remember: Engine['remember'] = async (model, inputs, compute) => {
    const key = `${await inTurn(() => keyOf(model))} remembered ${digest(JSON.stringify(inputs))}`
    const values = cache.get(key) ?? (await compute())
    cache.set(key, values)
    return values
  }

  return {
    gradients: (batches, { signal }) => inTurn(async () => gradientsOf(batches, await forTraining(batches[0]), signal)),
    losses: (batch, { signal }) => inTurn(async () => lossesOf(batch, await forTraining(batch), signal)),
    remember,
    device: (model) => inTurn(() => chooser.choose(model)),
    score: (passes, tracker, onScored) => inTurn(() => score(passes, tracker, onScored)),
    decode: (passes, tracker, listener) =>
      inTurn(() => {
        vocabulary.releaseHead()
        return decodePasses(passes, { settings, cache, keyOf, blocksFor }, tracker, listener)
      }),
    everyToken: (pass, tracker, visit) => inTurn(() => readEveryToken(pass, { settings, blocksFor }, tracker, visit)),
    letterMass: (pass, tracker) => inTurn(() => letterMass(pass, tracker)),
    activations: (pass, reads, tracker, visit) => inTurn(() => activations(pass, reads, tracker, visit)),
    residuals: (pass, layer, tracker) => inTurn(() => inspect(residualsOf, pass, layer, tracker)),
    attention: (pass, layer, tracker) => inTurn(() => inspect(attentionOf, pass, layer, tracker)),
    unembed: (model, rows, { signal }) => inTurn(() => unembed(model, rows, signal)),
    lens: (pass, layer, tracker) => inTurn(() => lens(pass, layer, tracker)),
    endJob() {
      cache.endJob()
      vocabulary.releaseHead()
      chooser.endJob()
    },
    close: () =>
      inTurn(async () => {
        for (const each of Object.values(blocks)) await each.releaseAll()
        await vocabulary.close()
      }),
  }
}
