// Writes the texts of several requests together. Each request is answered as soon as its own texts have ended.
import type { CompletionEvent, CompletionRequest, TokenChoice } from '../../../shared/completions'
import { blaming, UserError } from '../../../shared/errors'
import { placementOf, settingKey } from '../../../shared/steering-setting'
import type { Tokenizer } from '../../checkpoint/tokenizer'
import { FellBack } from '../../engine/device/device'
import type { NextLogits, Pass, Prompt, Tracker } from '../../engine/pass'
import { groupBy } from '../../stats/groups'
import { range, sum } from '../../stats/summaries'
import { editedPass } from '../common/edits'
import { studiedModel } from '../common/passes'
import type { Subject } from '../common/subject'
import { checkSetting } from '../try-setting'
import { offsetsIn } from './offsets'
import { type ServedPrompt, servedPrompts } from './prompts'
import { ServedText, tokenChoice } from './served-text'

export interface Clients extends Tracker {
  /** The requests whose clients have gone, by their place. */
  withdrawn: ReadonlySet<number>
  send(event: CompletionEvent): void
}

/** A request that can be run. */
interface Accepted {
  request: CompletionRequest
  tokenizer: Tokenizer
  prompts: ServedPrompt[]
  /** [prompt][copy] */
  texts: ServedText[][]
  isWanted(): boolean
  /** Sends a prompt as the start of each of its texts. */
  echo(prompt: number, tokens: TokenChoice[]): void
  /** Sends what is new in a text, if it is due. */
  report(text: ServedText): void
}

const scoresPrompts = ({ echo, topTokens }: CompletionRequest): boolean => echo && topTokens !== undefined

/** A client's prompts are not the study's, so nothing is held out: a direction is fitted on every target question. */
async function passOf(subject: Subject, { role, setting }: CompletionRequest, tracker: Tracker): Promise<Pass> {
  const plain = { model: studiedModel(subject, role).model, prompts: [] }
  if (!setting) return plain
  checkSetting(subject, setting)
  return editedPass(subject, setting, { questions: [], rows: [], half: null }, tracker, async () => plain)
}

async function accept(
  subject: Subject,
  request: CompletionRequest,
  place: number,
  clients: Clients,
): Promise<Accepted> {
  const { role, setting, copies, stream } = request
  if (scoresPrompts(request) && setting && ['last', 'written'].includes(placementOf(setting).at)) {
    const fault = `With at:${setting.at}, steering starts at the prompt's last token, and changes none of its scores.`
    throw new UserError(`${fault} Use at:all.`, 'echo')
  }
  const tokenizer = studiedModel(subject, role).tokenizer!
  const prompts = await servedPrompts(subject, request)
  const texts = prompts.map((prompt) => range(copies).map((copy) => new ServedText(request, prompt, copy, tokenizer)))
  const all = texts.flat()
  let unfinished = all.length

  function echo(prompt: number, tokens: TokenChoice[]): void {
    for (const copy of range(copies)) {
      const delta = { index: prompt * copies + copy, text: prompts[prompt].text, tokens, ending: null }
      clients.send({ request: place, delta })
    }
  }
  function report(text: ServedText): void {
    if (!stream && !text.ending) return
    clients.send({ request: place, delta: { index: all.indexOf(text), ...text.takeDelta() } })
    if (!text.ending || --unfinished > 0) return
    const [promptTokens, writtenTokens] = [prompts, all].map((each) => sum(each.map(({ tokens }) => tokens.length)))
    clients.send({ request: place, usage: { promptTokens, writtenTokens } })
  }
  return { request, tokenizer, prompts, texts, echo, report, isWanted: () => !clients.withdrawn.has(place) }
}

/** One sweep gives the prompts' log-probabilities, and also any text of a single token. */
async function scorePrompts({ engine }: Subject, pass: Pass, group: Accepted[], tracker: Tracker): Promise<void> {
  const scored = group.flatMap((accepted) =>
    accepted.prompts.map((prompt, at) => {
      const offsets = offsetsIn(prompt.text, prompt.tokens, accepted.tokenizer)
      const choices = [tokenChoice(accepted.tokenizer, prompt.tokens[0], 0, 0)]
      return { ...prompt, accepted, at, offsets, choices }
    }),
  )
  const prompts = scored.map(({ tokens }): Prompt => ({ tokens, letters: [] }))
  await engine.everyToken({ ...pass, prompts }, tracker, (index, position, next) => {
    const { accepted, at, tokens, maxTokens, offsets, choices } = scored[index]
    if (!accepted.isWanted()) return
    if (position + 1 < tokens.length) {
      const { tokenizer, request } = accepted
      choices.push(tokenChoice(tokenizer, tokens[position + 1], offsets[position + 1], request.topTokens!, next))
      return
    }
    accepted.echo(at, choices.splice(0))
    for (const text of maxTokens > 1 ? [] : accepted.texts[at]) {
      if (!text.ending) text.extend(next)
      accepted.report(text)
    }
  })
}

/** The prompts whose texts are still to be written. */
function promptsToDecode({ prompts, texts, isWanted, report }: Accepted): Prompt[] {
  return prompts.flatMap(({ tokens, maxTokens }, at) => {
    const continuations = texts[at]
      .filter(({ ending }) => !ending && isWanted())
      .map((text) => ({
        maxTokens,
        hasEnded: () => text.ending !== null || !isWanted(),
        choose(next: NextLogits): number {
          const token = text.extend(next)
          report(text)
          return token
        },
      }))
    return continuations.length > 0 ? { tokens, letters: [], continuations } : []
  })
}

async function writeAll(subject: Subject, requests: CompletionRequest[], clients: Clients): Promise<void> {
  const tracker = { signal: clients.signal }
  const models = groupBy(range(requests.length), (place) => {
    const { role, setting } = requests[place]
    return setting ? settingKey(setting) : role
  })
  const groups: { pass: Pass; group: Accepted[] }[] = []
  for (const places of models) {
    let pass: Pass | undefined
    const group: Accepted[] = []
    for (const place of places) {
      try {
        pass ??= await blaming('model', () => passOf(subject, requests[place], tracker))
        group.push(await accept(subject, requests[place], place, clients))
      } catch (error) {
        if (!(error instanceof UserError)) throw error
        clients.send({ request: place, refusal: { message: error.message, field: error.field } })
      }
    }
    if (pass) groups.push({ pass, group })
  }

  for (const { pass, group } of groups) {
    const scored = group.filter(({ request, isWanted }) => scoresPrompts(request) && isWanted())
    if (scored.length > 0) await scorePrompts(subject, pass, scored, tracker)
    for (const { request, prompts, texts, echo, report } of group.filter(({ request }) => !scoresPrompts(request))) {
      if (request.echo) for (const at of prompts.keys()) echo(at, [])
      for (const text of texts.flat()) if (text.ending) report(text)
    }
  }
  const passes = groups.map(({ pass, group }) => ({ ...pass, prompts: group.flatMap(promptsToDecode) }))
  await subject.engine.decode(passes, tracker)
}

export async function complete(subject: Subject, requests: CompletionRequest[], clients: Clients): Promise<void> {
  try {
    await writeAll(subject, requests, clients)
  } catch (error) {
    // Other work starts again on the CPU. This cannot, since some of its texts have been sent.
    throw error instanceof FellBack ? new UserError('The GPU failed. Ask again, and the CPU will answer.') : error
  }
}
