// The questions, with the answer of each pass side by side. Its ticks are the selection that every panel shares.
import { Check, X } from 'lucide-react'
import { useMemo, useState, type ReactNode } from 'react'
import { answerOf, softmax } from '../../shared/answers'
import { counted, percent } from '../../shared/format'
import { LETTERS, type Question } from '../../shared/question'
import { useSelection } from '../state/shown'
import { select, toggleSelected } from '../state/view'
import { Button, Select } from '../ui/controls'
import { Empty } from '../ui/messages'
import type { Look } from '../ui/palette'
import { Swatch } from '../ui/Swatch'
import { VirtualTable, type Column } from '../ui/VirtualTable'

export interface Answers {
  name: string
  look: Look
  logits: number[][]
}

export interface Filter {
  name: string
  keeps(question: number): boolean
}

function AnswerCell({ logits, question }: { logits: number[]; question: Question }): ReactNode {
  const [answer, probabilities] = [answerOf(logits), softmax(logits)]
  const right = answer === question.answer
  const Sign = right ? Check : X
  const tip = probabilities.map((p, i) => `${LETTERS[i]} ${percent(p)}  ${question.options[i]}`).join('\n')
  return (
    <div className={`answer ${right ? 'right' : 'wrong'}`} data-tip={tip}>
      <Sign size={12} strokeWidth={2.5} role="img" aria-label={right ? 'right' : 'wrong'} />
      <b>{LETTERS[answer]}</b>
      <span>{percent(probabilities[answer])}</span>
      <span className="spark" aria-hidden>
        {probabilities.map((p, i) => (
          <i key={i} className={i === question.answer ? 'right' : undefined} style={{ height: 1 + 17 * p }} />
        ))}
      </span>
    </div>
  )
}

export function questionColumn(questions: Question[]): Column {
  return {
    name: 'Question',
    width: 'minmax(220px, 4fr)',
    sortBy: (i) => questions[i].question,
    cell: (i) => {
      const { question, options, answer, topic } = questions[i]
      return (
        <div
          className="question"
          data-tip={[question, ...options.map((text, k) => `${LETTERS[k]}. ${text}`)].join('\n')}
        >
          <p>{question}</p>
          <p className="hint">{[`${LETTERS[answer]}. ${options[answer]}`, topic].filter(Boolean).join(' · ')}</p>
        </div>
      )
    },
  }
}

interface TableProps {
  label: string
  questions: Question[]
  answers: Answers[]
  /** The first is in force to begin with. */
  filters: Filter[]
}

export const EVERY_QUESTION: Filter = { name: 'All questions', keeps: () => true }

export function QuestionTable({ label, questions, answers, filters: own }: TableProps): ReactNode {
  const selection = useSelection()
  const [search, setSearch] = useState('')
  const [filterName, setFilterName] = useState(own[0].name)
  const filters = [...own, { name: 'Selected', keeps: (i: number) => selection?.has(i) ?? false }]
  const filter = filters.find(({ name }) => name === filterName) ?? filters[0]

  const texts = useMemo(
    () =>
      questions.map(({ question, options, topic, id }) => [question, ...options, topic, id].join('\n').toLowerCase()),
    [questions],
  )
  const wanted = search.trim().toLowerCase()
  const rows = texts.flatMap((text, i) => (text.includes(wanted) && filter.keeps(i) ? i : []))

  const columns: Column[] = [
    {
      name: 'No.',
      width: '72px',
      sortBy: (i) => i,
      cell: (i) => (
        <label className="row tight hint">
          <input
            type="checkbox"
            aria-label={`Select question ${i + 1}`}
            checked={selection?.has(i) ?? false}
            onChange={() => toggleSelected(i)}
          />
          {i + 1}
        </label>
      ),
    },
    questionColumn(questions),
    ...answers.map(({ name, look, logits }): Column => ({
      name,
      icon: <Swatch look={look} />,
      width: 'minmax(112px, 1fr)',
      sortBy: (i) => softmax(logits[i])[questions[i].answer],
      cell: (i) => <AnswerCell logits={logits[i]} question={questions[i]} />,
    })),
  ]
  return (
    <div className="card flush">
      <div className="row table-tools">
        <Select
          label="Show"
          layout="bare"
          value={filter.name}
          options={filters.map(({ name }) => [name, name])}
          onChange={setFilterName}
        />
        <input
          type="search"
          aria-label="Search questions"
          placeholder="Search"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <span className="hint grow">{counted(rows.length, 'question')}</span>
        <Button disabled={rows.length === 0} onClick={() => select(rows)}>
          Select these
        </Button>
      </div>
      {rows.length > 0 ? (
        <VirtualTable label={label} rows={rows} columns={columns} />
      ) : (
        <Empty text="No question fits. Try another filter or search." />
      )}
    </div>
  )
}
