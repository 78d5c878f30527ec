// The questions whose answers the chosen setting changed.
import type { ReactNode } from 'react'
import type { Question } from '../../../shared/question'
import { isRight, type ShownCell } from '../../figures/cells'
import { lookOf, type Pass } from '../../figures/passes'
import { EVERY_QUESTION, QuestionTable } from '../../parts/QuestionTable'
import { Empty } from '../../ui/messages'

export function Flips({
  questions,
  unedited,
  pass,
}: {
  questions: Question[]
  unedited?: ShownCell
  pass?: Pass
}): ReactNode {
  const [before, after] = [unedited?.logits, pass?.logits]
  if (!unedited || !pass || !before || !after) return <Empty text="The questions appear when this setting has run." />
  const [was, is] = [before, after].map((logits) => (i: number) => isRight(questions, logits, i))
  return (
    <QuestionTable
      label="Flipped questions"
      questions={questions}
      answers={[
        { name: unedited.name, look: unedited.look, logits: before },
        { name: 'Steered', look: lookOf(pass.setting), logits: after },
      ]}
      filters={[
        { name: 'Flipped either way', keeps: (i) => was(i) !== is(i) },
        { name: 'Wrong before, right now', keeps: (i) => !was(i) && is(i) },
        { name: 'Right before, wrong now', keeps: (i) => was(i) && !is(i) },
        { name: 'Still wrong', keeps: (i) => !was(i) && !is(i) },
        EVERY_QUESTION,
      ]}
    />
  )
}
