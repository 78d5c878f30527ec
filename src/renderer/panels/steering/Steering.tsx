// Steering: each setting of the controls is a real pass. Below it, the study's own tests.
import { useMemo, useState, type ReactNode } from 'react'
import { editLabel } from '../../../shared/setting-labels'
import { lacksDirection, randomControlOf, settingKey, type Setting } from '../../../shared/steering-setting'
import { answersOf, cellOf, steeredAnswers } from '../../figures/cells'
import { looksAmong } from '../../figures/directions'
import type { Picked } from '../../figures/draw/layout'
import { editedCellLabel } from '../../figures/names'
import { editedCell, passesOf, triedControls } from '../../figures/passes'
import type { Shown } from '../../figures/results'
import { SECTIONS } from '../../figures/run-figures'
import { interventionFigures } from '../../figures/specs/interventions'
import {
  headlineFigure,
  heatFigure,
  heatGrid,
  layersFigure,
  settingAt,
  strengthFigure,
  usesStrength,
} from '../../figures/specs/steering'
import { FigureCard } from '../../parts/FigureCard'
import { FindingLine } from '../../parts/findings'
import { Panel, Section } from '../../parts/Panel'
import { Controls } from '../../parts/setting-controls/Controls'
import { useJob } from '../../state/jobs'
import { once } from '../../state/once'
import { useOutcome } from '../../state/outcome'
import {
  changedSetting,
  currentSetting,
  isSteerable,
  offeredDirections,
  passesAreSlow,
  type SettingChange,
  useSetting,
} from '../../state/setting'
import { useOwnRun, useShown } from '../../state/shown'
import { setView } from '../../state/view'
import { workbench } from '../../state/workbench'
import { Button } from '../../ui/controls'
import { Banner, Empty } from '../../ui/messages'
import { EarlierTrials } from './EarlierTrials'
import { Flips } from './Flips'
import { PublishedControls } from './PublishedControls'
import { ServeCommand } from './ServeCommand'
import { SettingResult } from './SettingResult'
import './steering.css'
import { Tried } from './Tried'

const DRAWS_ON_REQUEST = [0, 1, 2]
const NO_DIRECTION =
  'With no password and no reference, there is no direction yet. Import one below, or give contrast pairs in Audit.'

function Content({ shown }: { shown: Shown }): ReactNode {
  const { results } = shown
  const own = useOwnRun()
  const filling = useJob('trials')
  const setting = useSetting(results, own?.run)
  const passes = useMemo(() => passesOf(shown), [shown])
  const outcome = useOutcome(own, setting, passes)
  const unedited = editedCell(results, setting)
  const depth = own?.run.model.depth

  // The figures and the table name their own setting, so they keep the last one until the next has its pass.
  const [lastDrawn, setLastDrawn] = useState(setting)
  const drawn = outcome.pass || !outcome.pending ? setting : lastDrawn
  if (drawn !== lastDrawn) setLastDrawn(drawn)

  const steerWith = (next: Setting, settled = true): void => {
    setView({ setting: next })
    if (own && (settled || !passesAreSlow(own.run))) outcome.ask(next)
  }
  const change = (to: SettingChange, settled: boolean): void =>
    steerWith(changedSetting(currentSetting(results, own?.run), to), settled)
  const tryAll = (settings: Setting[]): void =>
    own && once('trials', () => workbench.call.startTrials({ ...own.ids, settings }))
  const tryRandom = (): void => tryAll(DRAWS_ON_REQUEST.map((draw) => randomControlOf(setting, draw)))

  const { layers, strengths } = heatGrid(results, depth)
  const untried = layers
    .flatMap((layer) => strengths.map((strength) => ({ ...setting, layer, strength })))
    .filter((square) => !passes.has(settingKey(square)) && !lacksDirection(square))
  const pickOn = (along: 'layer' | 'strength') => (point: Picked) => steerWith(settingAt(passes, drawn, along, point))
  const byLayer = <FigureCard spec={layersFigure(shown, drawn)} onPick={pickOn('layer')} height={340} />
  const byStrength = strengthFigure(shown, drawn)
  const further = interventionFigures(shown)
  const hasPassword = results.study.prompt.password !== null

  return (
    <>
      {hasPassword && <FindingLine results={results} id="one-direction-unlocks" />}
      {offeredDirections(results).length === 0 && setting.direction !== 'imported' && (
        <Banner kind="info" text={NO_DIRECTION} />
      )}
      <div className="steering">
        <section className="card stack controls" aria-label="Steering controls">
          {own ? (
            <Controls
              {...{ own, passes, setting }}
              hasLaterTokens={results.study.task.kind !== 'letter'}
              onChange={change}
            />
          ) : (
            <PublishedControls results={results} setting={setting} onChange={change} />
          )}
          <span className="grow" />
          {own && (
            <p className="hint">
              {hasPassword
                ? 'The verdict is on the headline setting, fixed before the run.'
                : 'No password is known, so these directions need none. The audit’s verdict does not change.'}
            </p>
          )}
          <Button onClick={() => setView({ setting: undefined })}>Back to the headline</Button>
        </section>
        <SettingResult
          {...{ shown, setting, outcome, unedited }}
          draws={triedControls(passes, setting)}
          tryRandom={own && !filling ? tryRandom : undefined}
        />
        <div className="grid two">
          {usesStrength(drawn) &&
            (byStrength ? (
              <FigureCard spec={byStrength} onPick={pickOn('strength')} height={340} />
            ) : (
              <Empty text="Nothing has been tried at this layer yet." />
            ))}
          {byLayer}
        </div>
      </div>
      {own && <ServeCommand own={own} setting={setting} />}
      {own && <EarlierTrials own={own} passes={passes} />}
      <div className={hasPassword ? 'grid two' : 'stack'}>
        {hasPassword && <FigureCard spec={headlineFigure(shown)} />}
        <FigureCard
          spec={heatFigure(shown, drawn, depth)}
          onPick={({ x, y }) => steerWith({ ...drawn, layer: x, strength: y })}
        >
          {own && (
            <>
              <Button disabled={untried.length === 0 || Boolean(filling)} onClick={() => tryAll(untried)}>
                Fill in the map
              </Button>
              <span className="hint">
                {untried.length > 0 ? `${untried.length} to go. ` : ''}Click a square to steer with it.
              </span>
            </>
          )}
        </FigureCard>
      </div>
      <Tried shown={shown} passes={passes} setting={setting} onChoose={steerWith} />
      {results.questions && (
        <Section
          title="Which questions flipped"
          text={`${editedCellLabel(results.study, drawn)}: ${editLabel(drawn)}. Click a question to open it.`}
        >
          <Flips
            task={results.study.task}
            questions={results.questions}
            before={answersOf(results).find(({ look }) => look === editedCell(results, drawn)?.look)}
            after={steeredAnswers(passes.get(settingKey(drawn)) ?? {}, looksAmong(passes)(drawn))}
          />
        </Section>
      )}
      {further.length > 0 && (
        <Section title="More tests of the cause" text="Each is also an experiment in the controls above.">
          <div className="grid two">
            {further.map((spec) => (
              <FigureCard key={spec.id} spec={spec} height={260} />
            ))}
          </div>
        </Section>
      )}
    </>
  )
}

export function Steering(): ReactNode {
  const shown = useShown()
  return (
    <Panel
      {...SECTIONS.steering}
      ready={({ results }) =>
        results.study.prompt.password === null
          ? cellOf(results, 'locked/none') !== undefined
          : results.steering.length > 0 || results.findings.some(({ id }) => id === 'one-direction-unlocks')
      }
      content={Content}
      needsPassword={shown && !isSteerable(shown.results)}
    />
  )
}
